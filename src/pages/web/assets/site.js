// What a page gains from JavaScript: a button that copies BibTeX, and search.
"use strict";

(() => {
  const BATCH = 50;
  const SHOWN_NAMES = 10;
  const KINDS = { person: "Person", venue: "Venue", org: "Organization" };
  // Letters that Unicode does not take apart into a base and an accent.
  const LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ" };

  function enableCopying(button) {
    const source = document.getElementById(button.dataset.copy);
    const label = button.textContent;
    button.hidden = false;
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(source.textContent + "\n");
        button.textContent = "Copied";
      } catch {
        // Only pages from https or localhost have a clipboard.
        getSelection().selectAllChildren(source);
        button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
      }
      setTimeout(() => (button.textContent = label), 2000);
    });
  }

  // Lower-case words without accents, each after a space.
  function fold(text) {
    const bare = /[^ -~]/.test(text)
      ? text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[ßæœøłđðþıς]/g, (c) => LETTERS[c])
      : text.toLowerCase();
    return " " + bare.replace(/[^\p{L}\p{N}]+/gu, " ");
  }

  // A script loads wherever the page does, even from a file.
  function loadIndex(root) {
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = root + "search-index.js";
      script.onerror = reject;
      script.onload = () =>
        resolve(window.bibweaveIndex.map((row) => ({ row, name: fold(row[1]), all: fold(row.slice(1).join(" ")) })));
      document.head.append(script);
    });
  }

  // Every word must occur. Names come before works, and whole words before parts of words.
  function find(index, words) {
    const starts = words.map((word) => " " + word);
    const found = [];
    for (const item of index) {
      if (!words.every((word) => item.all.includes(word))) continue;
      const atStarts = (text) => starts.every((start) => text.includes(start));
      const isPerson = item.row[0].startsWith("person/");
      const rank = atStarts(item.name) ? (isPerson ? 0 : item.row.length > 2 ? 1 : 2) : atStarts(item.all) ? 2 : 3;
      found.push({ row: item.row, rank });
    }
    return found.sort((a, b) => a.rank - b.rank).map((match) => match.row);
  }

  function element(tag, className, text) {
    return Object.assign(document.createElement(tag), { className, textContent: text });
  }

  function entryOf(root, [path, name, byline, venue, year]) {
    const entry = element("li", "entry", "");
    entry.append(Object.assign(element("a", "entry-title", name), { href: root + path + "/", dir: "auto" }));
    if (byline) {
      const names = byline.split(", ");
      const shown = names.length > SHOWN_NAMES + 2 ? [...names.slice(0, SHOWN_NAMES), "et al."] : names;
      entry.append(element("p", "names", shown.join(", ")));
    }
    const source = element("p", "source", KINDS[path.split("/")[0]] || "");
    source.append(element("i", "", venue || ""), venue && year ? ", " : "", year || "");
    entry.append(source);
    return entry;
  }

  function enableSearch(form) {
    const { root } = form.dataset;
    const input = form.elements.q;
    const [status, results, listing] = ["search-status", "search-results", "listing"].map((id) =>
      document.getElementById(id),
    );
    let index = null;

    function show(rows, from) {
      results.append(...rows.slice(from, from + BATCH).map((row) => entryOf(root, row)));
      if (rows.length <= from + BATCH) return;
      const more = element("li", "", "");
      more.append(element("button", "button", "Show more"));
      more.firstChild.addEventListener("click", () => {
        more.remove();
        show(rows, from + BATCH);
        results.children[from + BATCH].firstChild.focus();
      });
      results.append(more);
    }

    async function update() {
      const query = input.value;
      const words = fold(query).split(" ").filter(Boolean);
      results.hidden = !words.length;
      listing.hidden = !results.hidden;
      if (!words.length) {
        status.textContent = "";
        results.replaceChildren();
        return;
      }
      if (!index) status.textContent = "Searching…";
      try {
        const items = await (index ||= loadIndex(root));
        if (query !== input.value) return;
        const rows = find(items, words);
        status.textContent = `${rows.length ? rows.length.toLocaleString("en") : "No"} result${rows.length === 1 ? "" : "s"}`;
        results.replaceChildren();
        show(rows, 0);
      } catch {
        index = null;
        listing.hidden = false;
        status.textContent = "The search index could not be loaded.";
      }
    }

    // The address keeps the query, for the way back and for sharing.
    let pending = 0;
    function schedule() {
      clearTimeout(pending);
      pending = setTimeout(() => {
        history.replaceState(null, "", input.value ? "?q=" + encodeURIComponent(input.value) : location.pathname);
        update();
      }, 80);
    }

    form.hidden = false;
    form.addEventListener("submit", (event) => event.preventDefault());
    input.addEventListener("input", schedule);
    document.querySelector(".chart")?.addEventListener("click", () => {
      input.value = "";
      update();
    });
    input.value = new URLSearchParams(location.search).get("q") || "";
    update();
  }

  document.querySelectorAll("[data-copy]").forEach(enableCopying);
  document.querySelectorAll("#search").forEach(enableSearch);
})();
