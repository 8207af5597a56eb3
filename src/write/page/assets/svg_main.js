// The `svg` format, where scripts run: the plain picture gives way to one that fills the window.

function startSvg() {
    const flame = new FlameView(false);
    const toolbar = new Toolbar(() => flame.control);
    toolbar.matched.before(toolbar.reset);
    const app = html("div", { class: "app" }, toolbar.header, flame.element, toolbar.footer);

    const root = document.documentElement;
    root.removeAttribute("viewBox");
    root.style.width = "100vw";
    root.style.height = "100vh";
    byId("picture").replaceWith(svg("foreignObject", { width: "100%", height: "100%" }, app));
    store.start((scene) => {
        toolbar.draw(scene);
        flame.draw(scene);
    });
    focusIfAlone(flame.control);
}

startSvg();
