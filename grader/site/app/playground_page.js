// The playground on a page of its own.

import { drawPlaygroundsAndStartPython } from "./site.js";

drawPlaygroundsAndStartPython();
