// What is being looked at. It lives in the URL's fragment, so that a link, a reload and the
// browser's Back button all restore it.

const FIRST_STATE = {
    view: "flame",
    search: "",
    chosen: "", // the function whose callers and callees are listed
    focus: "", // the function at the root of the flame graph and the trees
    flame: /** @type {string} */ (STORED_DIRECTION),
    zoom: "", // the rows on the way to a frame, such as "2.17.5"
    skip: "", // how many of that frame's widest children are left out
    sort: "", // a column of the table; with a leading "-", in the other order
};

/** @typedef {typeof FIRST_STATE} State */

/**
 * @typedef {object} Scene The state, and what it refers to.
 * @property {State} state
 * @property {Search | undefined} search
 * @property {FunctionRow | undefined} chosen
 * @property {FunctionRow | undefined} focus
 */

const STATE_KEYS = /** @type {(keyof State)[]} */ (Object.keys(FIRST_STATE));
const NO_ZOOM = { zoom: "", skip: "" };

/** Browsers ignore a page that changes its URL at every key. */
const URL_DELAY_MS = 150;

function stateFromUrl() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const state = { ...FIRST_STATE };
    for (const key of STATE_KEYS) {
        state[key] = fields.get(key) ?? state[key];
    }
    return state;
}

/** @param {State} state */
function urlOf(state) {
    const keys = STATE_KEYS.filter((key) => state[key] !== FIRST_STATE[key]);
    const url = new URL(location.href);
    url.hash = String(new URLSearchParams(keys.map((key) => [key, state[key]])));
    return url.href;
}

class Store {
    constructor() {
        /** @type {Scene} */
        this.scene = { state: FIRST_STATE, search: undefined, chosen: undefined, focus: undefined };
        /** @type {(scene: Scene) => void} */
        this.draw = () => {};
        this.urlTimer = 0;
    }

    /** @param {(scene: Scene) => void} draw */
    start(draw) {
        this.draw = draw;
        window.addEventListener("popstate", () => this.show(stateFromUrl()));
        this.show(stateFromUrl());
    }

    /**
     * A step that Back undoes.
     * @param {Partial<State>} change
     */
    go(change) {
        const state = { ...this.scene.state, ...change };
        this.saveUrl();
        if (urlOf(state) !== location.href) {
            history.pushState(null, "", urlOf(state));
        }
        this.show(state);
    }

    /**
     * A change too small for a step of its own, such as a typed letter.
     * @param {Partial<State>} change
     */
    adjust(change) {
        this.show({ ...this.scene.state, ...change });
        this.urlTimer = setTimeout(() => this.saveUrl(), URL_DELAY_MS);
    }

    /** Undoes the narrowest thing that is in force. */
    widen() {
        const { zoom, skip, search, focus } = this.scene.state;
        const isZoomed = this.scene.state.view === "flame" && (zoom || skip);
        this.go(
            isZoomed
                ? NO_ZOOM
                : search
                  ? { search: "" }
                  : focus
                    ? { focus: "", ...NO_ZOOM }
                    : { chosen: "" },
        );
    }

    saveUrl() {
        history.replaceState(null, "", urlOf(this.scene.state));
    }

    /** @param {State} state */
    show(state) {
        clearTimeout(this.urlTimer);
        const last = this.scene.search;
        this.scene = {
            state,
            search: !state.search
                ? undefined
                : last?.text === state.search
                  ? last
                  : new Search(state.search),
            chosen: state.chosen ? functionNamed(state.chosen) : undefined,
            focus: state.focus ? functionNamed(state.focus) : undefined,
        };
        this.draw(this.scene);
    }
}

const store = new Store();
