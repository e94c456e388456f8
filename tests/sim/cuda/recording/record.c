// Prints what a libcuda.so.1 answers, one call a line: "STAGE: CALL = CODE[ VALUE]".
// Nothing that identifies a card is printed. The two recordings are of driver 580.178.04.
//
//     cc record.c -ldl -o record
//     ./record > h200.txt
//     CUDA_VISIBLE_DEVICES= ./record > no-device.txt

#include <dlfcn.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void *driver;

// Every argument of these functions is an integer or a pointer.
#define CALL(name, ...) ((int (*)())dlsym(driver, #name))(__VA_ARGS__)
#define SHOW(name, ...) (code = CALL(name, __VA_ARGS__), begin(#name "(" #__VA_ARGS__ ")"))
#define CODE(name, ...) (code = CALL(name, __VA_ARGS__), begin(#name "(" #__VA_ARGS__ ")"), puts(""))

static const char *stage;
static int code;

static void begin(const char *call) { printf("%s: %s = %d", stage, call, code); }

static void value(const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (code == 0) vprintf(format, values);
    va_end(values);
    puts("");
}

static int number;
static size_t size, total;
static char text[256];
static void *context, *current, *stream, *first, *second;
static float ms;

static void device_calls(int device) {
    CODE(cuDeviceGet, &number, device);
    SHOW(cuDeviceGetName, text, 256, device), value(" %s", text);
    SHOW(cuDeviceTotalMem_v2, &size, device), value(" %zu", size);
    CODE(cuDeviceGetAttribute, &number, 1, device);
    CODE(cuDeviceGetUuid_v2, text, device);
    SHOW(cuDeviceGetPCIBusId, text, 256, device), value(" %zu characters", strlen(text));
}

static void context_calls(void) {
    SHOW(cuCtxGetCurrent, &current), value(" %s", current ? "set" : "null");
    CODE(cuMemGetInfo_v2, &size, &total);
    SHOW(cuCtxGetLimit, &size, 1), value(" %zu", size);
    CODE(cuStreamCreate, &stream, 1);
    CODE(cuEventCreate, &first, 0);
    CODE(cuEventCreate, &second, 0);
}

static void bad_arguments(void) {
    CODE(cuInit, 1);
    CODE(cuDriverGetVersion, NULL);
    CODE(cuDeviceGetCount, NULL);
    CODE(cuDeviceGet, NULL, 0);
    CODE(cuDeviceGetName, NULL, 256, 0);
    // A length of 0 crashes the real driver.
    memset(text, 0, sizeof text);
    SHOW(cuDeviceGetName, text, 4, 0), value(" %s", text);
    CODE(cuDeviceTotalMem_v2, NULL, 0);
    CODE(cuDeviceGetAttribute, NULL, 1, 0);
    CODE(cuDeviceGetUuid_v2, NULL, 0);
    CODE(cuDeviceGetPCIBusId, NULL, 256, 0);
    CODE(cuDeviceGetPCIBusId, text, 4, 0);
    CODE(cuDevicePrimaryCtxRetain, NULL, 0);
    CODE(cuDevicePrimaryCtxRetain, &context, 99);
    CODE(cuCtxPushCurrent_v2, NULL);
    CODE(cuCtxPopCurrent_v2, &current);
}

static void events(void) {
    CODE(cuCtxGetLimit, &size, 99);
    CODE(cuCtxGetLimit, NULL, 1);
    CODE(cuStreamCreate, NULL, 1);
    CODE(cuStreamCreate, &current, 99);
    CODE(cuEventCreate, NULL, 0);
    CODE(cuEventCreate, &current, 99);
    CODE(cuEventRecord, NULL, stream);
    CODE(cuEventSynchronize, NULL);
    CODE(cuEventDestroy_v2, NULL);
    CODE(cuEventSynchronize, first);
    CODE(cuEventElapsedTime, &ms, first, second);
    CODE(cuEventRecord, first, stream);
    CODE(cuEventRecord, second, stream);
    CODE(cuEventSynchronize, second);
    CODE(cuEventElapsedTime, NULL, first, second);
    CODE(cuEventElapsedTime, &ms, NULL, second);
    SHOW(cuEventElapsedTime, &ms, first, second), value(" %s", ms < 0 ? "negative" : "not negative");
    CODE(cuEventDestroy_v2, first);
    CODE(cuEventDestroy_v2, second);
    CODE(cuStreamDestroy_v2, stream);
}

int main(void) {
    if (!(driver = dlopen("libcuda.so.1", RTLD_NOW))) return puts(dlerror()), 1;
    setvbuf(stdout, NULL, _IONBF, 0);

    stage = "before cuInit";
    SHOW(cuDriverGetVersion, &number), value(" %d", number);
    CODE(cuDeviceGetCount, &number);
    CODE(cuDeviceGetCount, NULL);
    CODE(cuDevicePrimaryCtxRetain, &context, 0);
    device_calls(0);
    context_calls();

    stage = "cuInit";
    CODE(cuInit, 0);
    CODE(cuInit, 0);
    int ready = code == 0;
    SHOW(cuDeviceGetCount, &number), value(" %d", number);
    device_calls(0);
    if (!ready) return 0;

    stage = "error";
    int errors[] = {0, 1, 2, 3, 4, 34, 46, 100, 101, 201, 214, 215, 400, 600, 700, 801, 803, 999, 12345};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        const char *name = "unset";
        code = CALL(cuGetErrorName, errors[i], &name);
        printf("%s: %d = %d %s\n", stage, errors[i], code, name ? name : "null");
    }

    stage = "attribute";
    for (int attribute = 0; attribute <= 148; attribute++) {
        code = CALL(cuDeviceGetAttribute, &number, attribute, 0);
        printf("%s: %d = %d", stage, attribute, code);
        // The card's place in its machine: PCI bus, slot and domain, board group and NUMA nodes.
        int private = memchr((char[]){33, 34, 50, 85, 131, 134}, attribute, 6) != NULL;
        value(private ? "" : " %d", number);
    }

    stage = "device -1", device_calls(-1);
    stage = "device 99", device_calls(99);
    stage = "bad argument", bad_arguments();
    stage = "no context", context_calls();

    stage = "context";
    CODE(cuDevicePrimaryCtxRetain, &context, 0);
    SHOW(cuCtxGetCurrent, &current), value(" %s", current ? "set" : "null");
    CODE(cuCtxPushCurrent_v2, context);
    context_calls();
    events();
    SHOW(cuCtxPopCurrent_v2, &current), value(" %s", current == context ? "same" : "other");
    SHOW(cuCtxGetCurrent, &current), value(" %s", current ? "set" : "null");
    return 0;
}
