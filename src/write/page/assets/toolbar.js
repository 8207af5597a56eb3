// What is above and below the graph in both formats: the heading, the search box and the legend.

/** What the reader must know to trust the figures. */
function caveats() {
    return [
        isComparison &&
            "Figures are a mean run, in percent of the baseline. Widths add both sides.",
        !isComplete &&
            "Some calls are shown as [merged]; ≥ and ≈ mark the figures that may miss them.",
        profile.unlisted &&
            `The ${wholeNumbers.format(profile.unlisted)} lightest functions are not listed.`,
        profile.cutNames && "The longest names are cut, and a search sees only their start.",
    ]
        .filter(Boolean)
        .join(" ");
}

class Toolbar {
    /** @param {() => HTMLElement} control Where the keys go after a search. */
    constructor(control) {
        this.input = html("input", {
            type: "search",
            placeholder: "Search: text or /regex/",
            "aria-label": "Search the functions' names",
            "aria-keyshortcuts": "/",
            spellcheck: false,
            autocomplete: "off",
        });
        this.matched = html("output", { class: "matched" });
        this.reset = button(
            { title: "Escape" },
            () => {
                store.go(NO_ZOOM);
                control().focus();
            },
            "Reset zoom",
        );
        this.header = html(
            "header",
            {},
            html(
                "div",
                { class: "heading" },
                html("h1", {}, profile.title),
                html("p", {}, profile.summary),
            ),
            html("div", { class: "search" }, this.matched, this.input),
        );
        const keys = profile.legend.map(([color, label]) => html("span", {}, swatch(color), label));
        this.legend = html("div", { class: "legend" }, ...keys);
        this.footer = html("footer", {}, this.legend, html("p", {}, caveats()));

        this.input.addEventListener("input", () => store.adjust({ search: this.input.value }));
        bindKeys(this.input, {
            Enter: () => control().focus(),
            ArrowDown: () => control().focus(),
            Escape: () => {
                store.adjust({ search: "" });
                control().focus();
            },
        });
        bindKeys(document, {
            "/": () => {
                this.input.focus();
                this.input.select();
            },
            Escape: () => store.widen(),
        });
    }

    /** @param {Scene} scene */
    draw({ state, search }) {
        if (this.input.value !== state.search) {
            this.input.value = state.search;
        }
        this.matched.textContent = search?.describe() ?? "";
        this.reset.hidden = state.view !== "flame" || !(state.zoom || state.skip);
    }
}
