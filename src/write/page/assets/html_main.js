// The `html` format: four views of the profile under one search box, beside the details.

class App {
    constructor() {
        this.views = [
            { key: "flame", label: "Flame graph", view: new FlameView(true) },
            { key: "callees", label: "Callees", view: new TreeView("callees") },
            { key: "callers", label: "Callers", view: new TreeView("callers") },
            { key: "functions", label: "Functions", view: new TableView() },
        ].map((entry, i) => ({
            ...entry,
            tab: button({ title: `Key ${i + 1}` }, () => this.open(entry.key), entry.label),
        }));
        this.current = this.views[0];
        this.toolbar = new Toolbar(() => this.control);
        this.details = new Details();
        this.help = /** @type {HTMLDialogElement} */ (byId("help"));
        this.stage = html("main", {}, ...this.views.map(({ view }) => view.element));
        this.unfocus = button({ class: "focus", title: "Show the whole profile" }, () =>
            this.go({ focus: "", ...NO_ZOOM }),
        );
        this.reverse = button(
            { title: "Grow from the innermost frames (r)" },
            () => this.reverseFlame(),
            "Reverse",
        );
        this.build();
        this.listen();
    }

    get control() {
        return this.current.view.control;
    }

    build() {
        const tabs = html("div", { class: "tabs" }, ...this.views.map(({ tab }) => tab));
        const tools = html(
            "div",
            { class: "tools" },
            this.unfocus,
            this.toolbar.reset,
            this.reverse,
            button({ title: "Light or dark (t)", "aria-label": "Light or dark" }, switchTheme, "◐"),
            button({ title: "Keys (?)", "aria-label": "Keys" }, () => this.help.showModal(), "?"),
        );
        const { header, footer } = this.toolbar;
        const panes = html("div", { class: "panes" }, this.stage, this.details.element);
        document.body.append(
            html("div", { class: "app" }, header, html("nav", {}, tabs, tools), panes, footer),
        );
    }

    listen() {
        // The dialog's own keys, such as Escape, are not for the page behind it.
        this.help.addEventListener("keydown", (event) => event.stopPropagation());
        bindKeys(document, {
            ...Object.fromEntries(this.views.map(({ key }, i) => [i + 1, () => this.open(key)])),
            f: () => focusOnChosen("callees"),
            c: () => focusOnChosen("callers"),
            r: () => this.reverseFlame(),
            t: switchTheme,
            "?": () => this.help.showModal(),
        });
    }

    /** @param {Partial<State>} change */
    go(change) {
        store.go(change);
        this.control.focus();
    }

    /** @param {string} view */
    open(view) {
        this.go({ view });
    }

    reverseFlame() {
        const flame = store.scene.state.flame === "callers" ? "callees" : "callers";
        this.go({ view: "flame", flame, ...NO_ZOOM });
    }

    /** @param {Scene} scene */
    draw(scene) {
        const { state, focus } = scene;
        const hadKeys = this.stage.contains(document.activeElement);
        this.current = this.views.find(({ key }) => key === state.view) ?? this.views[0];
        const { key, view } = this.current;
        for (const entry of this.views) {
            entry.tab.setAttribute("aria-pressed", String(entry === this.current));
            entry.view.element.hidden = entry !== this.current;
        }
        this.unfocus.hidden = !focus || key === "functions";
        this.unfocus.textContent = focus ? `× ${focus.label}` : "";
        this.reverse.hidden = key !== "flame";
        this.reverse.setAttribute("aria-pressed", String(state.flame === "callers"));
        this.toolbar.draw(scene);
        this.details.draw(scene);
        if (hadKeys && !view.element.contains(document.activeElement)) {
            view.control.focus();
        }
        view.draw(scene);
    }
}

function switchTheme() {
    document.documentElement.classList.toggle("other-theme");
}

const app = new App();
store.start((scene) => app.draw(scene));
focusIfAlone(app.control);
