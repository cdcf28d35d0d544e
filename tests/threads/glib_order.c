/* GLib orders threads with futexes, which ThreadSanitizer cannot see. The linker sends the calls
 * that Weft makes through these, which tell it. Each name is also in meson.build. */
#include <glib.h>

/* Weak, so that the program also links without the sanitizer. */
__attribute__((weak)) void tell_acquire(void *object) __asm__("__tsan_acquire");
__attribute__((weak)) void tell_release(void *object) __asm__("__tsan_release");

#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrapped_##name parameters __asm__("__wrap_" #name);                                       \
    type wrapped_##name parameters

static void tell(void (*event)(void *object), void *object)
{
    if (event)
        event(object);
}

WRAP(void, g_mutex_lock, (GMutex * mutex))
{
    real_g_mutex_lock(mutex);
    tell(tell_acquire, mutex);
}

WRAP(void, g_mutex_unlock, (GMutex * mutex))
{
    tell(tell_release, mutex);
    real_g_mutex_unlock(mutex);
}

WRAP(void, g_async_queue_push, (GAsyncQueue * queue, void *item))
{
    tell(tell_release, item);
    real_g_async_queue_push(queue, item);
}

WRAP(void *, g_async_queue_timeout_pop, (GAsyncQueue * queue, guint64 microseconds))
{
    void *item = real_g_async_queue_timeout_pop(queue, microseconds);
    if (item)
        tell(tell_acquire, item);
    return item;
}
