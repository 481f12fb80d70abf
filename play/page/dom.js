// Small helpers for the page's elements.

const COPIED_MS = 2000;

/** @param {string} id */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (element(id));
}

/** @param {string} tag @param {string} text */
export function textElement(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** @param {string} text What went wrong, or "" when all is well again. */
export function notify(text) {
  element("notice").textContent = text;
}

/** Makes a button copy a field's text. @param {string} buttonId @param {string} fieldId */
export function offerCopy(buttonId, fieldId) {
  const [button, source] = [element(buttonId), field(fieldId)];
  source.addEventListener("focus", () => source.select());
  button.addEventListener("click", async () => {
    button.textContent = (await copy(source)) ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), COPIED_MS);
  });
}

/** @param {HTMLInputElement} source */
async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.value);
    return true;
  } catch {
    // Browsers withhold the clipboard API from plain HTTP on another machine.
    source.select();
    return document.execCommand("copy");
  }
}
