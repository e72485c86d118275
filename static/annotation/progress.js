const live = document.getElementById("live");
// Reloading after a POST would make more links.
history.replaceState(null, "", live.dataset.url);

async function refresh() {
  const inUse = () => live.querySelector("details[open], :focus-visible, :active");
  try {
    if (document.hidden || inUse()) return;
    const response = await fetch("?live");
    const html = await response.text();
    if (response.ok && !response.redirected && !inUse()) live.innerHTML = html;
  } catch {
    // The server is away: the figures stand until it is back.
  } finally {
    setTimeout(refresh, 3000);
  }
}
setTimeout(refresh, 3000);

addEventListener("click", (event) => {
  const { copy, confirm: question } = event.target.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (!copy) return;
  document.getElementById(copy).select();
  // navigator.clipboard is missing over plain HTTP.
  if (document.execCommand("copy")) event.target.textContent = "Copied";
});
