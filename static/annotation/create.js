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
  preview();
}
