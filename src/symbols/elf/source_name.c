#include "symbols/elf/source_name.h"

#include <dwarf.h>

#include "symbols/demangle.h"
#include "symbols/elf/entries.h"

#define MAX_STEPS 512 /* for one name: damaged entries may refer to each other */
#define MAX_LINKS 8   /* from an inlined call to its function's declaration */

struct source_names {
    struct parents parents;
    struct interner index; /* the address of a declaration, to its place in `made` */
    ARRAY(struct source_name) made;
    struct arena storage;
    struct buffer text;
    int steps_left;
};

struct source_names *source_names_new(void)
{
    return NEW(struct source_names, 1);
}

void source_names_free(struct source_names *names)
{
    parents_release(&names->parents);
    interner_release(&names->index);
    free(names->made.items);
    arena_release(&names->storage);
    buffer_release(&names->text);
    free(names);
}

static const char *linkage_name(Dwarf_Die *function)
{
    const char *name = entry_text(function, DW_AT_linkage_name);
    return name ? name : entry_text(function, DW_AT_MIPS_linkage_name);
}

/* The entry that stands where the source declares the thing. */
static Dwarf_Die declaration_of(Dwarf_Die die)
{
    for (int i = 0; i < MAX_LINKS && (entry_reference(&die, DW_AT_abstract_origin, &die) ||
                                      entry_reference(&die, DW_AT_specification, &die));
         i++)
        ;
    return die;
}

/* g++ writes `long unsigned int` where a demangler has `unsigned long`. */
static void add_words(struct buffer *text, const char *words)
{
    static const char *const spellings[][2] = {
        {"long long unsigned int", "unsigned long long"},
        {"long unsigned int", "unsigned long"},
        {"short unsigned int", "unsigned short"},
        {"long int", "long"},
        {"short int", "short"},
    };
    for (struct span rest = span_of(words); rest.size;) {
        size_t i = 0;
        while (i < COUNT_OF(spellings) && !span_drop_prefix(&rest, spellings[i][0]))
            i++;
        struct span word = {rest.data, strcspn(rest.data, "< ")};
        word.size += word.size < rest.size;
        buffer_add(text, i < COUNT_OF(spellings) ? spellings[i][1] : "");
        buffer_append(text, word);
        rest = span_after(rest, word.size);
    }
}

static bool never(int tag)
{
    (void)tag;
    return false;
}

/* A lambda is a class without a name that has such a member. */
static bool find_call_operator(Dwarf_Die *type, Dwarf_Die *found)
{
    if (!tag_is_class(dwarf_tag(type)) || dwarf_diename(type))
        return false;
    struct entry_walk walk;
    Dwarf_Die *member = entry_walk_first(&walk, type, never);
    while (member && !span_starts_with(span_of(dwarf_diename(member)), "operator()"))
        member = entry_walk_next(&walk);
    if (member)
        *found = *member;
    return member != NULL;
}

/* Without a place in the source, as in a nested lambda, entries count in their own order. */
static bool is_declared_before(Dwarf_Die *a, Dwarf_Die *b)
{
    int lines[2] = {0}, columns[2] = {0};
    dwarf_decl_line(a, &lines[0]);
    dwarf_decl_line(b, &lines[1]);
    dwarf_decl_column(a, &columns[0]);
    dwarf_decl_column(b, &columns[1]);
    return lines[0] != lines[1]       ? lines[0] < lines[1]
           : columns[0] != columns[1] ? columns[0] < columns[1]
                                      : a->addr < b->addr;
}

/* Lambdas are numbered within their scope, which edits elsewhere in the file do not change. */
static unsigned lambda_number(Dwarf_Die *scope, Dwarf_Die *lambda)
{
    unsigned number = 1;
    struct entry_walk walk;
    for (Dwarf_Die *other = entry_walk_first(&walk, scope, tag_is_block), call; other;
         other = entry_walk_next(&walk))
        number += find_call_operator(other, &call) && is_declared_before(other, lambda);
    return number;
}

/* Every other function that other files can see has a linkage name. */
static bool has_c_linkage(struct source_names *names, Dwarf_Die *declaration)
{
    Dwarf_Die scope;
    return dwarf_hasattr(declaration, DW_AT_external) &&
           !span_find(span_of(dwarf_diename(declaration)), "<") &&
           parents_find(&names->parents, declaration, &scope) && !tag_is_class(dwarf_tag(&scope)) &&
           dwarf_diename(&scope);
}

// NOLINTBEGIN(misc-no-recursion): names hold types and types names, for at most MAX_STEPS
static void add_name(struct source_names *names, Dwarf_Die *declaration);
static bool add_arguments(struct source_names *names, Dwarf_Die *function);

static const char *type_suffix(int tag)
{
    return tag == DW_TAG_pointer_type            ? "*"
           : tag == DW_TAG_reference_type        ? "&"
           : tag == DW_TAG_rvalue_reference_type ? "&&"
           : tag == DW_TAG_const_type            ? " const"
           : tag == DW_TAG_volatile_type         ? " volatile"
           : tag == DW_TAG_array_type            ? " []"
                                                 : "";
}

/* Adds the type that an entry has. An argument's own `const` is no part of a function's name. */
static void add_type_of(struct source_names *names, Dwarf_Die *owner, bool is_argument)
{
    Dwarf_Die type;
    if (names->steps_left-- <= 0 || !entry_reference(owner, DW_AT_type, &type) ||
        (is_argument && dwarf_peel_type(&type, &type) != 0)) {
        buffer_add(&names->text, "void");
        return;
    }
    int tag = dwarf_tag(&type);
    if (tag_is_class(tag) || tag == DW_TAG_base_type || tag == DW_TAG_unspecified_type) {
        entry_reference(&type, DW_AT_signature, &type);
        type = declaration_of(type);
        add_name(names, &type);
        return;
    }
    add_type_of(names, &type, false);
    if (tag == DW_TAG_subroutine_type)
        add_arguments(names, &type);
    buffer_add(&names->text, type_suffix(tag));
}

static bool points_to_const(Dwarf_Die *parameter)
{
    Dwarf_Die type;
    return entry_reference(parameter, DW_AT_type, &type) && dwarf_peel_type(&type, &type) == 0 &&
           entry_reference(&type, DW_AT_type, &type) && dwarf_tag(&type) == DW_TAG_const_type;
}

static bool is_parameter_pack(int tag)
{
    return tag == DW_TAG_GNU_formal_parameter_pack;
}

/* Returns whether the function is a const method, which its hidden first parameter tells. */
static bool add_arguments(struct source_names *names, Dwarf_Die *function)
{
    bool is_const = false;
    const char *separator = "";
    buffer_add(&names->text, "(");
    struct entry_walk walk;
    for (Dwarf_Die *die = entry_walk_first(&walk, function, is_parameter_pack); die;
         die = entry_walk_next(&walk)) {
        if (dwarf_tag(die) != DW_TAG_formal_parameter)
            continue;
        if (dwarf_hasattr(die, DW_AT_artificial)) {
            is_const |= points_to_const(die);
            continue;
        }
        buffer_add(&names->text, separator);
        add_type_of(names, die, true);
        separator = ", ";
    }
    buffer_add(&names->text, ")");
    return is_const;
}

static void add_signature_end(struct source_names *names, Dwarf_Die *function)
{
    if (add_arguments(names, function))
        buffer_add(&names->text, " const");
}

/* A function that holds a class is named with its arguments, unless it has C's linkage. */
static void add_scope(struct source_names *names, Dwarf_Die *scope)
{
    Dwarf_Die declaration = declaration_of(*scope);
    if (dwarf_tag(scope) != DW_TAG_subprogram) {
        add_name(names, &declaration);
    } else if (linkage_name(scope)) {
        demangle_as_scope(linkage_name(scope), &names->text);
    } else {
        add_name(names, &declaration);
        if (!has_c_linkage(names, &declaration))
            add_signature_end(names, &declaration);
    }
    buffer_add(&names->text, "::");
}

static void add_name(struct source_names *names, Dwarf_Die *declaration)
{
    Dwarf_Die scope, call;
    if (names->steps_left-- <= 0 || !parents_find(&names->parents, declaration, &scope)) {
        add_words(&names->text, dwarf_diename(declaration));
        return;
    }
    int tag = dwarf_tag(&scope);
    if (tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag_is_class(tag))
        add_scope(names, &scope);

    if (dwarf_diename(declaration)) {
        add_words(&names->text, dwarf_diename(declaration));
    } else if (dwarf_tag(declaration) == DW_TAG_namespace) {
        buffer_add(&names->text, "(anonymous namespace)");
    } else if (find_call_operator(declaration, &call)) {
        buffer_add(&names->text, "{lambda");
        add_arguments(names, &call);
        buffer_printf(&names->text, "#%u}", lambda_number(&scope, declaration));
    } else if (!demangle_type(linkage_name(declaration), &names->text)) {
        buffer_add(&names->text, "{unnamed type}");
    }
}
// NOLINTEND(misc-no-recursion)

static struct source_name put_together(struct source_names *names, Dwarf_Die *declaration)
{
    if (!dwarf_diename(declaration) || has_c_linkage(names, declaration))
        return (struct source_name){dwarf_diename(declaration)};
    struct buffer *text = &names->text;
    text->size = 0;
    names->steps_left = MAX_STEPS;
    add_name(names, declaration);
    const char *name = arena_copy(&names->storage, buffer_text(text), text->size);
    add_signature_end(names, declaration);
    return (struct source_name){name, arena_copy(&names->storage, text->data, text->size)};
}

static bool is_cpp(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

struct source_name source_name_of(struct source_names *names, Dwarf_Die *unit, Dwarf_Die *function)
{
    const char *symbol = linkage_name(function);
    if (symbol || !is_cpp(unit))
        return (struct source_name){symbol ? symbol : entry_text(function, DW_AT_name)};
    Dwarf_Die declaration = declaration_of(*function);
    bool is_new;
    uint32_t index =
        interner_put(&names->index, &declaration.addr, sizeof declaration.addr, &is_new)->value;
    if (is_new) {
        struct source_name name = put_together(names, &declaration);
        ARRAY_PUSH(names->made, name);
    }
    return names->made.items[index];
}
