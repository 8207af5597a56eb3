/* read/perf_script/damage.h: text that would be misread, and so is refused with its cause.
 * A line that a terminal has cut or wrapped has lost what told its fields apart. */
#ifndef READ_PERF_SCRIPT_DAMAGE_H
#define READ_PERF_SCRIPT_DAMAGE_H

#include "read/perf_script/line_index.h"
#include "read/perf_script/syntax.h"

/* `lines` start the input, and gave the layout. Damage that is only possible is noted in `input`.
 */
bool check_start(const struct layout *layout, struct span lines, struct input *input,
                 struct error *err);

/* `line` has a frame, and `fields` are what frame_line_read found in it. */
bool check_frame(const struct layout *layout, struct span line, unsigned fields,
                 const struct frame_text *frame, struct error *err);

/* `next` is the line below the header. */
bool check_header(const struct layout *layout, const struct header *header, struct span next,
                  struct error *err);

/* For the line above one that is neither a frame nor a whole header. *margin is 0 at first, and
 * serves later calls with the same lines. */
bool check_unwrapped(const struct line_index *lines, size_t line, size_t *margin,
                     struct error *err);

#endif
