// The foot of the chat: typing, replying, quoting, editing, files and the command menu.

import { ask, byId, element, post } from "./dom.js";
import { selectedQuote, textOf, trimmedQuote } from "./message.js";

const input = byId("text");
const menu = byId("menu");
const drafts = new Map(); // By person id.
let person = null;
let context = null; // { message, editing } or { message, quote, position }.

export function composeAs(next) {
  const hasChanged = person?.id !== next.id;
  const menuHasChanged = JSON.stringify(person?.menu) !== JSON.stringify(next.menu);
  if (person && hasChanged) drafts.set(person.id, { text: input.value, context });
  person = next;
  if (hasChanged) {
    const draft = drafts.get(person.id);
    write(draft?.text ?? "", draft?.context ?? null);
  } else if (menuHasChanged && !menu.hidden) {
    showMenu(true);
  }
}

export function startEditing(message) {
  write(message.text, { message, editing: true });
  input.focus();
}

export function startReply(message) {
  const { node, ...quote } = selectedQuote() ?? {};
  const isOfThisMessage = Number(node?.dataset.id) === message.message_id;
  write(context?.editing ? "" : input.value, { message, ...(isOfThisMessage && quote) });
  input.focus();
}

export function sendFiles(sender, files) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  return post(sender, "upload", form);
}

function write(text, newContext) {
  input.value = text;
  context = newContext;
  byId("context").hidden = !context;
  if (context) {
    const title = context.editing ? "Editing" : context.quote ? "Quoting" : "Replying to";
    byId("context-title").textContent = title;
    byId("context-text").textContent = context.quote ?? textOf(context.message);
    byId("choose-words").hidden = Boolean(context.editing);
  }
  showMenu(false);
  fit();
}

function fit() {
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight}px`;
}

function showMenu(isShown, prefix = "") {
  const commands = Object.entries(person.menu).filter(([name]) => name.startsWith(prefix));
  menu.hidden = !isShown || !commands.length;
  byId("menu-toggle").ariaExpanded = String(!menu.hidden);
  menu.replaceChildren(
    ...commands.map(([name, description]) => {
      const onclick = () => {
        write(input.value.startsWith("/") ? "" : input.value, null);
        input.focus();
        post(person, "say", { text: `/${name}` });
      };
      const parts = [element("b", {}, `/${name}`), " ", element("span", {}, description)];
      return element("button", { onclick }, ...parts);
    }),
  );
}

// Selecting words in a message takes a pointer. In a text field, Shift and the arrows do it too.
async function chooseWords() {
  const { message } = context;
  const field = element("textarea", {
    value: message.text,
    dir: "auto",
    inputMode: "none",
    spellcheck: false,
    ariaLabel: "The message",
    onbeforeinput: (event) => event.preventDefault(),
  });
  field.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    byId("dialog").close(0);
  };
  field.setSelectionRange(0, 0);
  if ((await ask("Select the words to quote.", ["Quote", "Cancel"], field)) === 0) {
    const { selectionStart: start, selectionEnd: end } = field;
    write(input.value, { message, ...trimmedQuote(message.text.slice(start, end), start) });
  }
  input.focus();
}

function cancel() {
  write(context?.editing ? "" : input.value, null);
  input.focus();
}

byId("composer").onsubmit = async (event) => {
  event.preventDefault();
  const [sender, text, sent] = [person, input.value, context];
  if (!text.trim()) return;
  const { message, editing, quote, position } = sent ?? {};
  const about = { [editing ? "editing" : "reply_to"]: message?.message_id, quote, position };
  write("", null);
  input.focus();
  const failed = !(await post(sender, "say", { text, ...about }));
  if (failed && person.id === sender.id && !input.value) write(text, sent);
};

input.oninput = () => {
  fit();
  showMenu(/^\/\w*$/.test(input.value), input.value.slice(1));
};

input.onkeydown = (event) => {
  const ownLast = person.messages.findLast((message) => !message.from.is_bot && message.text);
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    byId("composer").requestSubmit();
  } else if (event.key === "ArrowUp" && !menu.hidden) {
    menu.lastChild.focus();
  } else if (event.key === "ArrowUp" && !input.value && ownLast) {
    startEditing(ownLast);
  } else {
    return;
  }
  event.preventDefault();
};

menu.onkeydown = (event) => {
  const step = { ArrowUp: "previousSibling", ArrowDown: "nextSibling" }[event.key];
  if (!step) return;
  event.preventDefault();
  (event.target[step] ?? input).focus();
};

byId("phone").addEventListener("keydown", (event) => event.key === "Escape" && cancel());
byId("menu-toggle").onclick = () => {
  showMenu(menu.hidden);
  if (!menu.hidden) menu.firstChild.focus();
};
byId("context-cancel").onclick = cancel;
byId("choose-words").onclick = chooseWords;
byId("attach").onclick = () => byId("files").click();
byId("files").onchange = ({ target }) => {
  sendFiles(person, target.files);
  target.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  sendFiles(person, event.dataTransfer.files);
};
document.onselectionchange = () => {
  const quoted = selectedQuote()?.node;
  for (const tool of document.querySelectorAll(".theirs .tool")) {
    const isQuoting = Boolean(quoted?.contains(tool));
    if (isQuoting === tool.classList.contains("quoting")) continue;
    tool.classList.toggle("quoting", isQuoting);
    tool.textContent = isQuoting ? "Quote" : "Reply";
  }
};
