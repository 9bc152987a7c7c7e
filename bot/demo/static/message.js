// Draws one Bot API message. `actions` says what tapping its parts does.

import { element } from "./dom.js";

const TAGS = {
  bold: "b",
  italic: "i",
  underline: "u",
  strikethrough: "s",
  blockquote: "blockquote",
  expandable_blockquote: "blockquote",
};

export const textOf = (message) => message.text ?? message.caption ?? "";

export function drawMessage(message, actions) {
  const mine = !message.from.is_bot;
  const entities = message.entities ?? message.caption_entities ?? [];
  // Telegram's apps don't show the code that an invitation link sends.
  const text = mine && /^\/start \S+$/.test(textOf(message)) ? "/start" : textOf(message);
  const bubble = element(
    "div",
    { className: "bubble" },
    message.reply_to_message && drawReply(message),
    message.photo && drawPhoto(message, actions),
    message.document && drawDocument(message.document),
    text && element("div", { className: "text" }, ...formatted(text, entities, actions)),
    drawFoot(message, mine, actions),
  );
  const rows = message.reply_markup?.inline_keyboard ?? [];
  const node = element(
    "article",
    { className: mine ? "mine" : "theirs", ariaLabel: message.from.first_name },
    bubble,
    ...rows.map((row) =>
      element("div", { className: "keys" }, ...row.map((key) => drawKey(message, key, actions))),
    ),
  );
  node.classList.toggle("wide", rows.length > 0 || Boolean(message.photo));
  node.dataset.id = message.message_id;
  if (message.media_group_id) node.dataset.album = message.media_group_id;
  return node;
}

// Entities come sorted, outer ones first. Their offsets are UTF-16 units, as in JavaScript.
function formatted(text, entities, actions) {
  const waiting = [...entities];
  function between(start, end) {
    const nodes = [];
    while (waiting.length && waiting[0].offset < end) {
      const entity = waiting.shift();
      const from = Math.max(start, entity.offset);
      const to = Math.max(from, Math.min(end, entity.offset + entity.length));
      const node = drawEntity(entity, text.slice(from, to), actions);
      node.append(...between(from, to));
      nodes.push(text.slice(start, from), node);
      start = to;
    }
    return [...nodes, text.slice(start, end)];
  }
  return between(0, text.length);
}

function drawEntity({ type, url }, text, actions) {
  if (type === "pre" || type === "code") {
    return tappable(type, "button", () => actions.copy(text), { title: "Copy" });
  }
  if (type === "bot_command") return tappable("a", "link", () => actions.say(text));
  if (type === "url" || type === "text_link") {
    return tappable("a", "link", () => actions.open(url ?? text));
  }
  if (type === "spoiler") {
    const reveal = (node) => node.classList.remove("spoiler");
    return tappable("span", "button", reveal, { className: "spoiler" });
  }
  return element(TAGS[type] ?? "span");
}

// Not a <button>, whose words could neither wrap with the line nor be selected for a quote.
function tappable(tag, role, act, properties = {}) {
  const node = element(tag, { role, tabIndex: 0, ...properties });
  node.onclick = () => {
    const selection = getSelection();
    if (selection.isCollapsed || !node.contains(selection.anchorNode)) act(node);
  };
  node.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act(node);
  };
  return node;
}

function drawReply({ quote, reply_to_message: original }) {
  const shown = quote ? `“${quote.text}”` : textOf(original);
  return element("div", { className: "reply", dir: "auto" }, shown);
}

function drawPhoto(message, actions) {
  const { file_id, width, height } = message.photo.at(-1);
  const alt = textOf(message) || "Picture";
  const image = element("img", { src: `files/${file_id}`, width, height, alt });
  return element("button", { className: "photo", onclick: () => actions.enlarge(image) }, image);
}

function drawDocument({ file_id, file_name = "file", file_size }) {
  const kilobytes = file_size / 1024;
  const size = kilobytes < 1000 ? `${Math.ceil(kilobytes)} KB` : `${(kilobytes / 1024).toFixed(1)} MB`;
  return element(
    "a",
    { className: "document", href: `files/${file_id}`, download: file_name },
    element("i", { ariaHidden: "true" }, "↓"),
    element("span", {}, element("b", {}, file_name), element("small", {}, size)),
  );
}

function drawFoot(message, mine, actions) {
  const time = new Date(message.date * 1000).toLocaleTimeString([], { timeStyle: "short" });
  const [label, act] = mine ? ["Edit", actions.edit] : ["Reply", actions.reply];
  const tool = element("button", { className: "link tool", onclick: () => act(message) }, label);
  tool.onmousedown = (event) => event.preventDefault(); // Keeps the selection that is to be quoted.
  const stamp = mine && message.edit_date ? `edited ${time}` : time;
  return element("div", { className: "foot" }, message.text && tool, element("time", {}, stamp));
}

function drawKey(message, key, actions) {
  const node = element("button", { className: `key ${key.style ?? ""}` }, key.text);
  node.onclick = async () => {
    if (key.url) return actions.open(key.url);
    if (key.copy_text) return actions.copy(key.copy_text.text);
    node.classList.add("waiting");
    await actions.tap(message, key.callback_data);
    node.classList.remove("waiting");
  };
  return node;
}

/** The words selected in a message, and their position in its text. */
export function selectedQuote() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0).cloneRange();
  const start = range.startContainer;
  const text = (start.closest ? start : start.parentElement).closest(".theirs .text");
  if (!text) return null;
  if (!text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(start, range.startOffset);
  const quote = trimmedQuote(range.toString(), before.toString().length);
  return quote && { ...quote, node: text.closest("article") };
}

export function trimmedQuote(words, position) {
  const quote = words.trim();
  return quote ? { quote, position: position + words.indexOf(quote) } : null;
}
