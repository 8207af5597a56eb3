#include "write/page/page.h"

static const unsigned char palette_css[] = {
#include "write/page/palette.css.inc"
};
static const unsigned char flame_css[] = {
#include "write/page/flame.css.inc"
};
static const unsigned char dom_js[] = {
#include "write/page/dom.js.inc"
};
static const unsigned char profile_js[] = {
#include "write/page/profile.js.inc"
};
static const unsigned char figures_js[] = {
#include "write/page/figures.js.inc"
};
static const unsigned char branches_js[] = {
#include "write/page/branches.js.inc"
};
static const unsigned char search_js[] = {
#include "write/page/search.js.inc"
};
static const unsigned char state_js[] = {
#include "write/page/state.js.inc"
};
static const unsigned char flame_layout_js[] = {
#include "write/page/flame_layout.js.inc"
};
static const unsigned char flame_paint_js[] = {
#include "write/page/flame_paint.js.inc"
};
static const unsigned char flame_js[] = {
#include "write/page/flame.js.inc"
};
static const unsigned char toolbar_js[] = {
#include "write/page/toolbar.js.inc"
};

const unsigned char *const flame_styles[] = {palette_css, flame_css, NULL};

/* The scripts share one scope, and each may use those before it. */
const unsigned char *const flame_scripts[] = {
    dom_js,          profile_js,     figures_js, branches_js, search_js, state_js,
    flame_layout_js, flame_paint_js, flame_js,   toolbar_js,  NULL};

void append_assets(struct buffer *out, const unsigned char *const *assets)
{
    for (; *assets; assets++)
        buffer_append(out, span_of((const char *)*assets));
}
