// Behaviour that markup asks for by attribute, on any page.

// Listens on the document, so that it also holds for what htmx swaps in later.
function on(type, selector, handle) {
  const listener = (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  };
  document.addEventListener(type, listener, { capture: true });
}

// Forms

on("submit", "[data-confirm]", (form, event) => {
  if (!confirm(form.dataset.confirm)) event.preventDefault();
});

// A browser cannot point at a bad value that is folded away, and then says nothing at all.
on("invalid", "details", (folded) => {
  for (; folded; folded = folded.parentElement.closest("details")) folded.open = true;
});

on("change", "[data-autosubmit]", (form) => form.requestSubmit());

on("click", "[data-copy]", async (button) => {
  const source = document.querySelector(button.dataset.copy);
  getSelection().selectAllChildren(source);
  // Browsers offer the clipboard only over HTTPS or on localhost.
  await navigator.clipboard?.writeText(source.textContent);
  button.textContent = navigator.clipboard ? "Copied" : "Selected: now copy it";
});

// Menus

function closeOtherMenus(_, { target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
}
on("click", "html", closeOtherMenus);
on("focusin", "html", closeOtherMenus);

on("keydown", ".menu[open]", (menu, { key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

// On a phone the navigation scrolls sideways.
const current = document.querySelector(".navigation [aria-current]");
if (current) current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 4;

// Changing a page in place

// A table swaps only itself, so its links do not know what other tables have done since.
on("htmx:configRequest", "[data-table]", (control, { detail }) => {
  const isOwn = ([key]) => key.startsWith(`${control.dataset.table}-`);
  const asked = [...new URL(detail.path, location).searchParams, ...detail.formData];
  const others = [...new URLSearchParams(location.search)].filter((pair) => !isOwn(pair));
  for (const [key] of asked) detail.formData.delete(key);
  detail.path = `${location.pathname}?${new URLSearchParams([...others, ...asked.filter(isOwn)])}`;
});

// Nor do the links and forms that change the period or the filters.
const isTableState = ([key]) => /-(q|sort)$/.test(key);
const tableState = () => [...new URLSearchParams(location.search)].filter(isTableState);

on("click", "[data-keeps-tables] a, a[data-keeps-tables]", (link) => {
  if (link.pathname !== location.pathname) return;
  const own = [...new URLSearchParams(link.search)].filter((pair) => !isTableState(pair));
  link.search = new URLSearchParams([...own, ...tableState()]);
});

on("formdata", "[data-keeps-tables] form:not([method])", (_, { formData }) => {
  for (const [key] of [...formData].filter(isTableState)) formData.delete(key);
  for (const pair of tableState()) formData.append(...pair);
});

// An error, the sign-in page or a page that has lost the table has no part to swap in, so the
// browser is sent to show it whole.
on("htmx:beforeSwap", "body", (_, { detail }) => {
  const { elt, verb } = detail.requestConfig;
  const asked = new URL(detail.pathInfo.finalRequestPath, location);
  const isRedirected = new URL(detail.xhr.responseURL).pathname !== asked.pathname;
  const isTableGone =
    elt.closest("[data-table]") && !detail.serverResponse.includes(`id="${detail.target.id}"`);
  if (!detail.isError && !isRedirected && !isTableGone) return;
  detail.shouldSwap = false;
  if (elt.matches("[data-poll]")) {
    // Asking goes on through a restart of the server, but not once signed out or the job is gone.
    if (detail.xhr.status < 500) location.reload();
  } else if (verb === "get") {
    location.assign(asked);
  } else if (isRedirected) {
    location.reload();
  } else {
    alert(`That did not work (error ${detail.xhr.status}). Reload the page and try again.`);
  }
});

// A page that only says "working" has nothing to lose by a reload. Any other is left alone.
on("job-ended", "body", () => {
  if (document.querySelector(".state.working, [data-reload-with-jobs]")) location.reload();
});
