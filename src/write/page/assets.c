#include "write/page/page.h"

static const unsigned char palette_css[] = {
#include "write/page/assets/palette.css.inc"
};
static const unsigned char flame_css[] = {
#include "write/page/assets/flame.css.inc"
};
static const unsigned char dom_js[] = {
#include "write/page/assets/dom.js.inc"
};
static const unsigned char profile_js[] = {
#include "write/page/assets/profile.js.inc"
};
static const unsigned char figures_js[] = {
#include "write/page/assets/figures.js.inc"
};
static const unsigned char branches_js[] = {
#include "write/page/assets/branches.js.inc"
};
static const unsigned char search_js[] = {
#include "write/page/assets/search.js.inc"
};
static const unsigned char state_js[] = {
#include "write/page/assets/state.js.inc"
};
static const unsigned char flame_layout_js[] = {
#include "write/page/assets/flame_layout.js.inc"
};
static const unsigned char flame_paint_js[] = {
#include "write/page/assets/flame_paint.js.inc"
};
static const unsigned char flame_js[] = {
#include "write/page/assets/flame.js.inc"
};
static const unsigned char toolbar_js[] = {
#include "write/page/assets/toolbar.js.inc"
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
