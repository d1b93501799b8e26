const root = document.documentElement;

export function restoreTheme() {
  root.style.colorScheme = localStorage.getItem("theme") ?? "";
}

/** Switches between light and dark. Going back to the system's theme follows the system again. */
export function toggleTheme() {
  if (localStorage.getItem("theme")) {
    localStorage.removeItem("theme");
  } else {
    const dark = matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem("theme", dark ? "light" : "dark");
  }
  restoreTheme();
}
