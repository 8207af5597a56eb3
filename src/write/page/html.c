/* The `html` format: one page that needs nothing else. Its scripts make all that it shows. */
#include "write/layouts.h"
#include "write/page/page.h"

static const unsigned char head_html[] = {
#include "write/page/assets/head.html.inc"
};
static const unsigned char body_html[] = {
#include "write/page/assets/body.html.inc"
};
static const unsigned char page_css[] = {
#include "write/page/assets/page.css.inc"
};
static const unsigned char row_list_js[] = {
#include "write/page/assets/row_list.js.inc"
};
static const unsigned char tree_view_js[] = {
#include "write/page/assets/tree_view.js.inc"
};
static const unsigned char table_view_js[] = {
#include "write/page/assets/table_view.js.inc"
};
static const unsigned char details_js[] = {
#include "write/page/assets/details.js.inc"
};
static const unsigned char html_main_js[] = {
#include "write/page/assets/html_main.js.inc"
};

static const unsigned char *const styles[] = {page_css, NULL};
static const unsigned char *const scripts[] = {row_list_js, tree_view_js, table_view_js,
                                               details_js,  html_main_js, NULL};

void write_html(const struct document *document)
{
    struct page page;
    page_init(&page, document->report, "Profile");
    struct buffer *html = &document->out->text;
    buffer_printf(html, "%s<title>", (const char *)head_html);
    escape_markup(html, buffer_span(&page.title));
    buffer_printf(html, "</title>\n<style>\n");
    append_assets(html, flame_styles);
    append_assets(html, styles);
    buffer_printf(html, "</style>\n%s", (const char *)body_html);
    page_append_data(html, &page);
    buffer_printf(html, "<script>\n\"use strict\";\n");
    append_assets(html, flame_scripts);
    append_assets(html, scripts);
    buffer_printf(html, "</script>\n</html>\n");
    page_release(&page);
}
