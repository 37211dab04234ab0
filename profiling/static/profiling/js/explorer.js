// Keeps the icicle and the outline of the tree in step.

// A box that zooms leads to this same page, which then changes in place.
document.addEventListener("webmine:follow", (event) => {
  if (new URL(event.detail, location).pathname !== location.pathname) return;
  event.preventDefault();
  const swap = { select: "main", target: "main", swap: "outerHTML show:none", push: "true" };
  htmx.ajax("get", event.detail, swap);
});

document.addEventListener("webmine:hover", ({ detail: point }) => {
  for (const branch of document.querySelectorAll("[data-profile]")) {
    branch.closest("tr").classList.toggle("lit", branch.dataset.profile === point?.id);
  }
});
