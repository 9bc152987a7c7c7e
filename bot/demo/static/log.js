// Keeps the list of messages in step with a chat, without losing focus or the scroll position.

import { byId } from "./dom.js";
import { drawMessage } from "./message.js";

const log = byId("log");
const drawn = new Map(); // By message id: its node, and the JSON that it was drawn from.
let lostKey = null; // The button that had the focus when its card went away.

export function clearLog() {
  drawn.clear();
  lostKey = null;
  log.replaceChildren();
}

export function drawLog(messages, actions) {
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  const focused = log.contains(document.activeElement) ? document.activeElement : null;
  if (focused !== log) lostKey = focused?.matches(".key") ? placeOf(focused) : null;

  const ids = new Set(messages.map((message) => message.message_id));
  for (const [id, { node }] of drawn) {
    if (ids.has(id)) continue;
    node.remove();
    drawn.delete(id);
  }
  let hasGrown = false;
  for (const message of messages) {
    const json = JSON.stringify(message);
    const old = drawn.get(message.message_id);
    if (old?.json === json) continue;
    const node = drawMessage(message, actions);
    if (old) old.node.replaceWith(node);
    else log.append(node);
    const album = node.dataset.album;
    node.classList.toggle("joined", !!album && node.previousElementSibling?.dataset.album === album);
    hasGrown ||= !old;
    drawn.set(message.message_id, { node, json });
  }

  if (wasAtEnd || hasGrown) log.scrollTop = log.scrollHeight;
  if (focused && (!focused.isConnected || focused === log)) restoreFocus();
}

function placeOf(key) {
  const card = key.closest("article");
  return { id: Number(card.dataset.id), label: key.textContent };
}

// The same button on the same card, or on the one sent in its place; else the log waits for it.
function restoreFocus() {
  const cards = [...drawn].filter(
    ([id, { node }]) => id >= lostKey?.id && node.querySelector(".key"),
  );
  if (!cards.length) return log.focus({ preventScroll: true });
  const [, { node }] = cards.find(([id]) => id === lostKey.id) ?? cards.at(-1);
  const keys = [...node.querySelectorAll(".key")];
  (keys.find((key) => key.textContent === lostKey.label) ?? keys[0]).focus({ preventScroll: true });
}

// When the composer grows, the end of the chat stays in view.
let lastHeight = 0;
new ResizeObserver(() => {
  log.scrollTop += Math.max(0, lastHeight - log.clientHeight);
  lastHeight = log.clientHeight;
}).observe(log);

log.addEventListener("keydown", (event) => {
  const key = event.target.closest(".key");
  if (!key) return;
  const row = key.parentElement;
  const inRow = (other) =>
    other?.matches(".keys") && (other.children[[...row.children].indexOf(key)] ?? other.lastChild);
  const next = {
    ArrowLeft: key.previousElementSibling,
    ArrowRight: key.nextElementSibling,
    ArrowUp: inRow(row.previousElementSibling),
    ArrowDown: inRow(row.nextElementSibling),
  }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
});
