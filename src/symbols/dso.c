#include "symbols/dso_state.h"

struct dsos *dsos_new(struct profile *profile, const struct provenance *provenance, unsigned needs)
{
    struct dsos *dsos = NEW(struct dsos, 1);
    *dsos = (struct dsos){profile, provenance, needs};
    pthread_mutex_init(&dsos->lock, NULL);
    pthread_mutex_init(&dsos->kernel_lock, NULL);
    return dsos;
}

static void dso_free(struct dso *dso)
{
    dso_close_binary(dso);
    code_free(dso->code);
    rules_free(dso->rules);
    jit_map_release(&dso->jit_map);
    free(dso->jitdump.loads.items);
    arena_release(&dso->storage);
    interner_release(&dso->place_index);
    free(dso->frame_lists.items);
    free(dso->module);
    pthread_mutex_destroy(&dso->own_names_lock);
    pthread_mutex_destroy(&dso->rules_lock);
    free(dso);
}

void dsos_finish(struct dsos *dsos, struct notes *notes)
{
    dsos_warn(dsos, notes);
    for (size_t i = 0; i < dsos->all.count; i++)
        dso_free(dsos->all.items[i]);
    kallsyms_close(dsos->kallsyms, notes);
    free(dsos->all.items);
    free(dsos->build_ids.items);
    interner_release(&dsos->index);
    interner_release(&dsos->build_id_index);
    pthread_mutex_destroy(&dsos->lock);
    pthread_mutex_destroy(&dsos->kernel_lock);
    free(dsos);
}

/* /lib/modules/6.1.0/kernel/sound/snd-pcm.ko.xz is [snd_pcm] */
static char *module_name(const char *path)
{
    struct span name = span_basename(span_of(path));
    const char *extension = span_find(name, ".ko");
    struct buffer module = {0};
    if (extension && path[0] == '/')
        buffer_printf(&module, "[%.*s]", SPAN_ARGS(span_between(name.data, extension)));
    else
        buffer_append(&module, name);
    for (char *dash = (char *)buffer_text(&module); (dash = strchr(dash, '-'));)
        *dash = '_';
    return module.data;
}

struct dso *dsos_get(struct dsos *dsos, enum dso_kind kind, const struct identity *identity)
{
    const char *path = profile_string(dsos->profile, span_of(identity->path));
    uint64_t key[8] = {kind, (uintptr_t)path, identity->inode, identity->generation,
                       kind == DSO_JIT ? (uint64_t)identity->pid : 0};
    memcpy(&key[5], identity->build_id.bytes, BUILD_ID_BYTES);
    bool is_new;
    uint32_t index = interner_put(&dsos->index, key, sizeof key, &is_new)->value;
    if (!is_new)
        return dsos->all.items[index];

    struct dso *dso = NEW(struct dso, 1);
    *dso = (struct dso){dsos, kind, *identity, .name = path,
                        .rules_lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    dso->identity.path = path;
    dso->module = kind == DSO_MODULE ? module_name(path) : NULL;
    pthread_mutex_init(&dso->own_names_lock, NULL);
    bool uses_kallsyms = kind == DSO_KERNEL || kind == DSO_MODULE || kind == DSO_KERNEL_STRAY;
    dso->names_lock = uses_kallsyms ? &dsos->kernel_lock : &dso->own_names_lock;
    ARRAY_PUSH(dsos->all, dso);
    return dso;
}

void dsos_set_build_id(struct dsos *dsos, struct span path, const struct build_id *id)
{
    pthread_mutex_lock(&dsos->lock);
    bool is_new;
    interner_put(&dsos->build_id_index, path.data, path.size, &is_new);
    if (is_new)
        ARRAY_PUSH(dsos->build_ids, *id);
    pthread_mutex_unlock(&dsos->lock);
}

void dsos_set_kernel(struct dsos *dsos, struct span anchor, uint64_t address,
                     const struct build_id *id)
{
    pthread_mutex_lock(&dsos->kernel_lock);
    if (!dsos->kernel.anchor && !dsos->kallsyms && address)
        dsos->kernel =
            (struct kernel_identity){*id, profile_string(dsos->profile, anchor), address};
    pthread_mutex_unlock(&dsos->kernel_lock);
}

void dsos_complete_build_id(struct dsos *dsos, const char *path, struct build_id *id,
                            bool *is_final)
{
    pthread_mutex_lock(&dsos->lock);
    const struct interned *listed = interner_find(&dsos->build_id_index, path, strlen(path));
    if (!*is_final && !id->size && listed)
        *id = dsos->build_ids.items[listed->value];
    *is_final = true;
    pthread_mutex_unlock(&dsos->lock);
}

void dso_complete_identity(struct dso *dso)
{
    dsos_complete_build_id(dso->set, dso->identity.path, &dso->identity.build_id,
                           &dso->identity_is_final);
}
