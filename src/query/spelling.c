#include "query/spelling.h"

#include "profile/naming.h"
#include "query/short_name.h"
#include "query/signature.h"

struct speller {
    const struct rename_options *options;
    struct interner plain_names; /* that one frame has with arguments, and another without */
    struct interner bare_names;  /* that one inlined frame has with its class, another without */
    struct buffer full, part;
    struct frame frame;
};

static bool has_arguments(const char *name)
{
    struct signature signature;
    return signature_parse(span_of(name), &signature) && signature.is_cpp;
}

bool append_full_name(const struct frame *frame, struct buffer *out)
{
    if (!frame->mangled || has_arguments(frame->name))
        return false;
    size_t start = out->size;
    if (!demangle_in_full(span_of(frame->mangled), out))
        buffer_add(out, frame->mangled);
    if (!has_arguments(buffer_text(out) + start))
        out->size = start;
    return out->size > start;
}

static const char *preferred_name(struct speller *speller, const struct frame *frame)
{
    const struct rename_options *options = speller->options;
    if (frame->flags & FRAME_UNKNOWN) {
        bool splits = options->splits_unnamed || options->granularity == BY_LINE;
        return splits && frame->mangled ? frame->mangled : frame->name;
    }
    speller->full.size = 0;
    return options->full_names && append_full_name(frame, &speller->full)
               ? buffer_text(&speller->full)
               : frame->name;
}

/* What a frame says of its function: a name to know it by, and whether it says more than that. */
struct mention {
    struct span key; /* empty if the frame has no say */
    bool says_more;
};

static struct mention mention_of_arguments(struct speller *speller, const struct frame *frame)
{
    struct span name = span_of(preferred_name(speller, frame));
    speller->part.size = 0;
    if (!(frame->flags & FRAME_GROUP) && append_plain_name(name, &speller->part))
        return (struct mention){buffer_span(&speller->part), true};
    /* Every perf prints some inlined functions without arguments. */
    return (struct mention){frame->flags & (FRAME_INLINED | FRAME_GROUP) ? span_of("") : name};
}

/* An inlined function that has no symbol gets its class from DWARF in a recording. In perf's text,
 * `(anonymous namespace)::Parser::run` is only `run`. */
static struct mention mention_of_class(struct speller *speller, const struct frame *frame)
{
    if (!(frame->flags & FRAME_INLINED) || (frame->mangled && !has_arguments(frame->mangled)))
        return (struct mention){span_of("")};
    speller->part.size = 0;
    buffer_add(&speller->part, frame->name);
    shorten_name(&speller->part);
    struct span name = buffer_span(&speller->part);
    if (!frame->mangled)
        return (struct mention){name};
    const char *colon = span_find_last(name, ':');
    bool says_more = colon || speller->options->full_names;
    return (struct mention){colon       ? span_between(colon + 1, span_end(name))
                            : says_more ? name
                                        : span_of(""),
                            says_more};
}

typedef struct mention mention_finder(struct speller *speller, const struct frame *frame);

static bool has_key(const struct interner *keys, struct span key)
{
    return key.size && interner_find(keys, key.data, key.size);
}

/* The keys of which some frames say more than others. */
static struct interner find_disputed(struct speller *speller, const struct profile *profile,
                                     mention_finder *mention_of)
{
    struct interner fuller = {0}, disputed = {0};
    for (size_t i = 0; i < profile->frames.count; i++) {
        struct mention mention = mention_of(speller, &profile->frames.items[i]);
        if (mention.says_more)
            interner_put(&fuller, mention.key.data, mention.key.size, NULL);
    }
    for (size_t i = 0; fuller.count && i < profile->frames.count; i++) {
        struct mention mention = mention_of(speller, &profile->frames.items[i]);
        if (!mention.says_more && has_key(&fuller, mention.key))
            interner_put(&disputed, mention.key.data, mention.key.size, NULL);
    }
    interner_release(&fuller);
    return disputed;
}

static bool may_disagree(const struct profile *profile)
{
    bool are_recordings = true;
    for (size_t i = 0; i < profile->inputs.count; i++)
        are_recordings &= span_is(span_of(profile->inputs.items[i].kind), "perf.data");
    return profile->inputs.count > 1 && !are_recordings;
}

static bool has_any_arguments(struct speller *speller, const struct profile *profile)
{
    for (size_t i = 0; i < profile->frames.count; i++)
        if (mention_of_arguments(speller, &profile->frames.items[i]).says_more)
            return true;
    return false;
}

struct speller *speller_new(const struct profile *profile, const struct rename_options *options,
                            struct notes *notes)
{
    struct speller *speller = NEW(struct speller, 1);
    speller->options = options;
    if (may_disagree(profile)) {
        speller->plain_names = find_disputed(speller, profile, mention_of_arguments);
        speller->bare_names = find_disputed(speller, profile, mention_of_class);
    }
    if (speller->plain_names.count)
        notes_add(notes, "note: only some inputs have C++ argument lists, so %s",
                  options->full_names ? "the functions that they share are shown without"
                                      : "none are shown");
    if (speller->bare_names.count)
        notes_add(notes, "note: only some inputs have the classes of inlined C++ functions, so "
                         "those that they share are shown without");
    if (options->full_names && !has_any_arguments(speller, profile))
        notes_add(notes, "note: --full-names does nothing, since no input has C++ argument lists");
    return speller;
}

void speller_free(struct speller *speller)
{
    if (!speller)
        return;
    interner_release(&speller->plain_names);
    interner_release(&speller->bare_names);
    buffer_release(&speller->full);
    buffer_release(&speller->part);
    free(speller);
}

/* The name that the inputs can agree on, or nothing if the frame keeps its own. */
static struct span agreed_name(struct speller *speller, const struct frame *frame)
{
    struct mention mention;
    if (speller->bare_names.count) {
        mention = mention_of_class(speller, frame);
        if (has_key(&speller->bare_names, mention.key))
            return mention.key;
    }
    if (speller->plain_names.count) {
        mention = mention_of_arguments(speller, frame);
        if (mention.says_more &&
            (!speller->options->full_names || has_key(&speller->plain_names, mention.key)))
            return mention.key;
    }
    return span_of("");
}

const struct frame *speller_apply(struct speller *speller, const struct frame *frame)
{
    struct span agreed = agreed_name(speller, frame);
    if (agreed.size)
        buffer_text(&speller->part); /* which the key is the end of */
    speller->frame = *frame;
    speller->frame.name = agreed.size ? agreed.data : preferred_name(speller, frame);
    if (agreed.size && !frame->mangled)
        speller->frame.mangled = frame->name;
    return &speller->frame;
}
