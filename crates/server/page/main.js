// The page shows what its host tells it, and passes on what people do. It knows no rule of any game or of a sitting.

import { download } from "./dom.js";
import { openGallery } from "./gallery.js";
import { connect, on } from "./host.js";
import { openSetup } from "./setup.js";
import { buildShell } from "./shell.js";
import { openTable } from "./table.js";
import { takeFiles } from "./upload.js";
import { openWorkshop } from "./workshop.js";

buildShell();
openGallery();
openSetup();
openTable();
openWorkshop();
takeFiles();
on("file", ({ name, text }) => download(name, text));
connect();
