// The server gives every address in a page its project, and the path that the dashboard is hosted under.
// An address that a script makes up must ask for them here.

/** @param {string} path such as "/traces" */
export const address = (path) => (document.body.dataset.baseUrl ?? "/") + path.slice(1);
