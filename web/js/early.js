// A classic script that runs before the first paint, so that a dark room gets no white flash.
{
  let theme = "auto";
  try {
    theme = JSON.parse(localStorage.getItem("roomtone") || "{}").theme;
  } catch (_refused) {
    // The system's theme will do.
  }
  const dark = theme === "dark" || (theme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  if (!window.HTMLDialogElement) document.documentElement.dataset.tooOld = "";
}
