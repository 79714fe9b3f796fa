// Says what to do where the site cannot work. It is written into each page, since there no module would load.
(function () {
  function say(text) {
    var obstacle = document.getElementById("obstacle");
    if (!obstacle.hidden) return;
    obstacle.textContent = text;
    obstacle.hidden = false;
  }

  if (location.protocol === "file:") {
    say("A browser will not run Python on a page that is opened as a file. In a terminal, run “gdlab serve” with this folder’s name after it. Or copy the folder to a web host.");
  } else if (!(HTMLScriptElement.supports && HTMLScriptElement.supports("importmap"))) {
    say("This browser is too old to run the exercises. Update it, or use a current Chrome, Edge, Firefox or Safari.");
  } else if (typeof WebAssembly === "undefined") {
    say("Python needs WebAssembly, which is switched off in this browser. Allow it for this site (on an iPad or iPhone, leave the site out of Lockdown Mode), or use another browser.");
  }

  addEventListener("error", function (event) {
    if (event.target instanceof HTMLScriptElement) say("Part of this page did not arrive. Check your connection, and reload it.");
  }, true);
})();
