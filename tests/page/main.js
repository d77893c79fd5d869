// node tests/page/main.js: the page in Chromium. All tests share one browser.

import "./look.js";
import "./edit.js";
import "./drawings.js";
import "./slips.js";
import "./queue.js";
import "./ask.js";
import "./boards.js";
import "./build.js";
import "./feel.js";
import "./newcomer.js";
import "./seeing.js";
import "./phone.js";
import "./elsewhere.js";
import "./safe.js";
import "./links.js";
import "./server.js";
import "./file.js";
