# The gap reports. The page's scripts and styles are plain modules and style sheets, which are joined
# and embedded here, so a new one must be listed below. Only the checks in tests/browser need Node.js.
libreports_a_SOURCES += \
	reports/page/accuracy.c \
	reports/page/accuracy.h \
	reports/page/csv.c \
	reports/page/details.c \
	reports/page/details.h \
	reports/page/gaps.c \
	reports/page/gaps.h \
	reports/page/html.c \
	reports/page/markdown.c \
	reports/page/matrix.c \
	reports/page/matrix.h \
	reports/page/packing.c \
	reports/page/packing.h \
	reports/page/page.h

page_styles = \
	reports/page/style/base.css \
	reports/page/style/marks.css \
	reports/page/style/pages.css \
	reports/page/style/tables.css

# Each module comes after those that it imports.
page_scripts = \
	reports/page/script/dom.js \
	reports/page/script/numbers.js \
	reports/page/script/address.js \
	reports/page/script/data.js \
	reports/page/script/marks.js \
	reports/page/script/controls.js \
	reports/page/script/grid.js \
	reports/page/script/gaps.js \
	reports/page/script/overview.js \
	reports/page/script/matrix.js \
	reports/page/script/plot.js \
	reports/page/script/accuracy.js \
	reports/page/script/drawer.js \
	reports/page/script/main.js

page_parts = reports/page/frame.inc reports/page/style.inc reports/page/script.inc
BUILT_SOURCES += $(page_parts)
EXTRA_DIST += reports/page/frame.html reports/page/script/package.json $(page_styles) $(page_scripts)

reports/page/frame.inc: reports/page/frame.html
	$(AM_V_GEN)cat $^ | ($(embed))

reports/page/style.inc: $(page_styles)
	$(AM_V_GEN)cat $^ | ($(embed))

# An inline module can import nothing, so they are joined into one. Their top-level names must differ.
reports/page/script.inc: $(page_scripts)
	$(AM_V_GEN)sed -e '/^import {$$/,/^} from /d' -e '/^import /d' -e 's/^export //' $^ | ($(embed))
