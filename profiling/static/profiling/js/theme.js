// Light or dark. Not a module: it must run before the page is painted, or the theme would flash.
{
  const root = document.documentElement;
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const announce = () => document.dispatchEvent(new Event("webmine:theme"));

  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  systemDark.addEventListener("change", announce);
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-theme-switch]")) return;
    const wasDark = root.dataset.theme ? root.dataset.theme === "dark" : systemDark.matches;
    localStorage.theme = root.dataset.theme = wasDark ? "light" : "dark";
    announce();
  });
}
