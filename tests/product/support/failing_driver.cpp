// Stands in for the Vulkan loader, and fails one call when a file of that call's name appears in the working folder.
#include <cstdint>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

using Lookup = void *(*)(void *, const char *);
using Word = uintptr_t;

// The calls below take at most six arguments, all passed as whole words.
template <int Error> struct Call {
    static inline int (*real)(Word, Word, Word, Word, Word, Word);
    static inline char trigger[64];

    static int call(Word a, Word b, Word c, Word d, Word e, Word f) {
        return unlink(trigger) == 0 ? Error : real(a, b, c, d, e, f);
    }

    static void *wrap(const char *name, void *found) {
        strcpy(trigger, name);
        real = reinterpret_cast<decltype(real)>(found);
        return reinterpret_cast<void *>(call);
    }
};

constexpr int OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4, SURFACE_LOST = -1000000000;
static Lookup device_lookup;

static void *look_up_in_device(void *device, const char *name) {
    void *found = device_lookup(device, name);
    if (!found) return nullptr;
    if (!strcmp(name, "vkCreateBuffer")) return Call<OUT_OF_DEVICE_MEMORY>::wrap(name, found);
    if (!strcmp(name, "vkQueueSubmit")) return Call<DEVICE_LOST>::wrap(name, found);
    if (!strcmp(name, "vkAcquireNextImageKHR")) return Call<SURFACE_LOST>::wrap(name, found);
    return found;
}

extern "C" void *vkGetInstanceProcAddr(void *instance, const char *name) {
    static auto lookup = reinterpret_cast<Lookup>(dlsym(dlopen(LOADER, RTLD_NOW), "vkGetInstanceProcAddr"));
    void *found = lookup(instance, name);
    if (!found || strcmp(name, "vkGetDeviceProcAddr")) return found;
    device_lookup = reinterpret_cast<Lookup>(found);
    return reinterpret_cast<void *>(look_up_in_device);
}
