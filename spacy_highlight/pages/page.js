"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const isShown = (element) => !element.classList.contains("off");
const root = document.documentElement;
const marks = all("mark[id]");
const items = all("#list li");
const itemWords = items.map((item) => item.textContent.split(" ").length);
const ticks = marks.map((mark) => {
  const tick = byId("strip").appendChild(document.createElement("div"));
  tick.dataset.order = mark.dataset.order;
  tick.style.setProperty("--strength", mark.style.getPropertyValue("--strength"));
  return tick;
});
const ranked = all("[data-order]");

function showAmount() {
  const amount = byId("amount").valueAsNumber;
  for (const element of ranked) element.classList.toggle("off", element.dataset.order >= amount);
  const words = items.reduce((sum, item, i) => sum + (isShown(item) ? itemWords[i] : 0), 0);
  const share = Math.max(1, Math.round((100 * words) / document.body.dataset.words));
  byId("count").value = `${amount} of ${marks.length} · ${share}% of the words`;
}

function showOnlyHighlights(only) {
  document.body.classList.toggle("only", only);
  byId("only").setAttribute("aria-pressed", only);
}

const showsOnlyHighlights = () => document.body.classList.contains("only");

function goTo(element) {
  if (element.matches("mark")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "center" });
}

// Steps from the focused highlight or, if that is out of sight, from the top of the window.
function step(direction) {
  const stops = showsOnlyHighlights()
    ? items.filter(isShown).map((item) => item.firstChild)
    : marks.filter(isShown);
  const top = (element) => element.getBoundingClientRect().top;
  const focused = document.activeElement;
  if (stops.includes(focused) && top(focused) >= 0 && top(focused) < innerHeight) {
    goTo(stops[stops.indexOf(focused) + direction] ?? focused);
  } else if (direction > 0) {
    goTo(stops.find((stop) => top(stop) >= 0) ?? stops.at(-1));
  } else {
    goTo(stops.findLast((stop) => top(stop) < 0) ?? stops[0]);
  }
}

function place(element, top, height, pageHeight) {
  element.style.top = `${(100 * top) / pageHeight}%`;
  element.style.height = `${(100 * height) / pageHeight}%`;
}

const placeWindow = () => place(byId("window"), scrollY, innerHeight, root.scrollHeight);

function placeTicks() {
  // All reads come before the writes, so that the browser lays the page out once.
  const boxes = marks.map((mark) => mark.getBoundingClientRect());
  const [pageHeight, offset] = [root.scrollHeight, scrollY];
  boxes.forEach((box, i) => place(ticks[i], box.top + offset, box.height, pageHeight));
  placeWindow();
}

const toggleView = () => showOnlyHighlights(!showsOnlyHighlights());
const shortcuts = { n: () => step(1), p: () => step(-1), o: toggleView };

byId("strip").hidden = byId("controls").hidden = byId("keys").hidden = !marks.length;
showOnlyHighlights(marks.length > 0 && showsOnlyHighlights());
if (marks.length) {
  showAmount();
  new ResizeObserver(placeTicks).observe(document.body);
  addEventListener("scroll", placeWindow, { passive: true });
  addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey) shortcuts[event.key]?.();
  });
  byId("amount").addEventListener("input", showAmount);
  byId("only").addEventListener("click", toggleView);
  byId("strip").addEventListener("click", (event) => {
    scrollTo(0, (event.clientY / innerHeight) * root.scrollHeight - innerHeight / 2);
  });
  byId("list").addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link) return;
    // Inside a notebook's frame, following the link would load the notebook itself.
    event.preventDefault();
    showOnlyHighlights(false);
    goTo(byId(link.getAttribute("href").slice(1)));
  });
}
