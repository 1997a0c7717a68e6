// Leaflet tests the browser by writing two scraps of markup. Those are written as nothing, and any other is refused.
globalThis.trustedTypes?.createPolicy("default", {
  createHTML: (text) => (["<svg/>", '<v:shape adj="1"/>'].includes(text) ? "" : null),
});
