// What all widgets share. Users' text only ever becomes a text node, and never markup.

// make returns a new element with these properties and children.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const hostStyle = `
:host { display: block; font: 13px/1.4 var(--jp-ui-font-family, sans-serif); color: var(--jp-ui-font-color1, #222) }
[hidden] { display: none !important }`;

// define makes each element of that name show build(data) in place of its picture. They are in a shadow tree, which
// the page's styles and MathJax do not enter. JupyterLab may detach an element and attach it again.
function define(name, build) {
  if (customElements.get(name)) return;
  customElements.define(name, class extends HTMLElement {
    async connectedCallback() {
      if (this.started) return;
      this.started = true;
      const parts = build(await unpack(this.dataset.packed));
      const root = this.attachShadow({ mode: "open" });
      root.append(make("style", {}, hostStyle), ...parts);
      // JupyterLab cannot see that these are for a control, and would take the focus back to the cell.
      for (const type of ["keydown", "mousedown", "focusin"]) {
        root.addEventListener(type, event => event.target.matches("input, select, button") && event.stopPropagation());
      }
    }
  });
}
