// The settings in an address: playground.html#data=road.csv&degree=3&file.road.csv=BASE64

const FILE_PREFIX = "file.";
const MOST_FILE_LETTERS = 8000;

// The settings and files that the page's address holds, or null if it holds none.
export function readAddress() {
  const text = [location.hash, location.search].find((part) => part.includes("="));
  if (!text) return null;
  const parts = text.slice(1).split("&");
  const isFile = (part) => part.startsWith(FILE_PREFIX);
  const files = [...new URLSearchParams(parts.filter(isFile).join("&"))];
  return {
    settings: parts.filter((part) => !isFile(part)).join("&"),
    files: Object.fromEntries(files.map(([key, base64]) => [key.slice(FILE_PREFIX.length), base64])),
  };
}

// What follows the page's name. A file that is too large for an address is left out.
export function fragmentFor(settings, files) {
  const small = Object.entries(files).filter(([, base64]) => base64.length <= MOST_FILE_LETTERS);
  const parts = small.map(([name, base64]) => new URLSearchParams({ [FILE_PREFIX + name]: base64 }));
  return "#" + [settings, ...parts].join("&");
}

export function writeAddress(fragment) {
  if (fragment !== location.hash) history.replaceState(null, "", location.pathname + fragment);
}
