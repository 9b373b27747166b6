// Fills in each section of the template.
import { showArrivals } from "./arrivals.js";
import { page } from "./data.js";
import { absent, byId, fill } from "./dom.js";
import { showLedger } from "./ledger.js";
import { showPolicies } from "./policies.js";
import { showReplay } from "./replay.js";
import { showSettings } from "./settings.js";
import { showSummary } from "./summary.js";
import { showTradeOff } from "./trade-off.js";
import { showWho } from "./who.js";
import { showWindows } from "./windows.js";

showSummary();
showPolicies();
if (page.excerpt.arrivals.length > 0) {
  showTradeOff();
  showWindows();
  showArrivals();
  showWho();
  showReplay();
} else {
  // A snapshot before the first arrival leaves nothing to draw.
  for (const id of ["trade-off", "windows-body", "arrivals", "replay"]) {
    fill(byId(id), absent("No event had reached a window by the snapshot."));
  }
}
showLedger();
showSettings();
