// Shows the draw that the form would make, as it is filled in.
const form = document.getElementById("study-form");
let timer, latest;

async function preview() {
  const body = new FormData(form);
  body.set("preview", "1");
  const request = (latest = fetch(location.pathname, { method: "POST", body }));
  const response = await request;
  const html = await response.text();
  if (request === latest && response.ok && !response.redirected) document.getElementById("draw").innerHTML = html;
}

if (form) {
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(preview, 300);
  });
  // A second press would be told that the name is taken, in place of the page that shows the links.
  const button = form.querySelector(".al-actions button");
  form.addEventListener("submit", () => (button.disabled = true));
  addEventListener("pageshow", () => (button.disabled = false));
  preview();
}
