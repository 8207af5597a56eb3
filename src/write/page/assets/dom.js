// Elements, made the same way in an HTML and in an SVG document. Text never passes for markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, String(value));
    }
    element.append(...children);
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
    const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
    return /** @type {HTMLElementTagNameMap[Tag]} */ (filled(element, attributes, children));
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes = {}, ...children) {
    /** @type {SVGElement} */
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    return filled(element, attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {(Node | string)[]} children
 */
function button(attributes, action, ...children) {
    const element = html("button", { type: "button", ...attributes }, ...children);
    element.addEventListener("click", action);
    return element;
}

/** @param {string} id Of an element that the document is written with. */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} color A class of palette.css. */
function swatch(color) {
    return html("i", { class: `swatch ${color}` });
}

/**
 * Leaves alone the keys that the browser or a text box has a use for.
 * @param {GlobalEventHandlers} target
 * @param {Record<string, () => void>} actions By KeyboardEvent.key.
 */
function bindKeys(target, actions) {
    target.addEventListener("keydown", (event) => {
        const isTyping = event.target instanceof HTMLInputElement && event.target !== target;
        const isChord = event.ctrlKey || event.metaKey || event.altKey;
        if (!isTyping && !isChord && Object.hasOwn(actions, event.key)) {
            event.preventDefault();
            actions[event.key]();
        }
    });
}

/**
 * Takes the keys at once, unless that would take them from a page that embeds this one.
 * @param {HTMLElement} element
 */
function focusIfAlone(element) {
    if (window.top === window) {
        element.focus();
    }
}
