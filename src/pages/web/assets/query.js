// Comforts for the query page, which also works without them.
"use strict";

(() => {
  const form = document.getElementById("query-form");
  const area = form.elements.query;
  const LONGEST_ADDRESS = 6000; // what proxies commonly let through

  const editor = window.CodeMirror?.fromTextArea(area, {
    mode: "sparql",
    lineNumbers: true,
    lineWrapping: true,
    screenReaderLabel: "SPARQL query",
    extraKeys: { Tab: false, "Shift-Tab": false },
  });

  // A short query goes into the address, so that it can be shared.
  form.addEventListener("submit", () => {
    editor?.save();
    const size = new URLSearchParams(new FormData(form)).toString().length;
    form.method = size > LONGEST_ADDRESS ? "post" : "get";
  });

  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  document.getElementById("shortcut").hidden = false;
})();
