// Elements are built from properties and text nodes only, so no text is ever read as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

let toastTimer;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 2500 + 40 * text.length);
}

/** Resolves to the index of the choice, or to -1 when the dialog is dismissed. */
export function ask(title, choices, ...body) {
  const dialog = byId("dialog");
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren(...body);
  byId("dialog-choices").replaceChildren(
    ...choices.map((label, value) => element("button", { value }, label)),
  );
  dialog.returnValue = -1;
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(Number(dialog.returnValue)), { once: true });
  });
}

/** The server's answer, or null after telling the person why there is none. */
export async function post(person, action, body) {
  try {
    const response = await fetch(`people/${person.id}/${action}`, {
      method: "POST",
      body: body instanceof FormData ? body : JSON.stringify(body),
    });
    if (response.ok) return await response.json();
    toast(await response.text());
  } catch {
    toast("The demo has stopped. Run mtjury demo to start it again.");
  }
  return null;
}
