// A click on a quote opens its play at that place.
const dialog = document.querySelector("dialog");
const reader = new Reader(dialog.querySelector(".reader"));
for (const quote of document.querySelectorAll("[data-play]")) {
  quote.addEventListener("click", () => {
    dialog.querySelector("b").textContent = quote.dataset.title;
    dialog.showModal();
    reader.show(document.getElementById(quote.dataset.play));
    reader.goTo(quote.dataset.quote);
  });
}
dialog.querySelector("button").addEventListener("click", () => dialog.close());
