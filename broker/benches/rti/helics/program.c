// A HELICS broker or federate. The federates keep the same books as those of meter.rs.
//
//   program broker CORE_TYPE OPTIONS
//   program lock-step|round-trip CORE_TYPE OPTIONS INDEX WARM_UP STEPS DELAY_US OBJECTS VALUES
//
// The broker is the library's, as in helics_broker, which would not notice the benchmark's death.

#include <helics/helics.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SENDER = 0, VALUE_BYTES = 64, NAME_BYTES = 32 };

typedef struct {
    long index, warm_up_steps, all_steps, delay_us;
    // The objects are spread evenly over this many HELICS values.
    long objects, values;
    long step, deliveries;
    double started, timed;
} Meter;

// HELICS skips any call that is given an earlier error, so one check covers several calls.
static HelicsError error = {HELICS_OK, ""};

static void require(int condition, const char *complaint) {
    if (error.error_code != HELICS_OK || !condition) {
        fprintf(stderr, "error: %s\n", error.error_code != HELICS_OK ? error.message : complaint);
        _exit(1);
    }
}

// A pipe closes however its owner dies, so a killed benchmark leaves nothing running.
static void *exit_with_input(void *unused) {
    (void)unused;
    getchar();
    _exit(1);
}

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void end_step(Meter *meter) {
    meter->step++;
    if (meter->step == meter->warm_up_steps) meter->started = now_seconds();
    if (meter->step == meter->all_steps) meter->timed = now_seconds() - meter->started;
    if (meter->delay_us > 0) usleep(meter->delay_us);
}

static void write_value(char *value, int64_t step, int64_t object) {
    memset(value, (int)step, VALUE_BYTES);
    memcpy(value, &step, sizeof step);
    memcpy(value + sizeof step, &object, sizeof object);
}

static void publish(const Meter *meter, HelicsPublication *publications, char *buffer) {
    for (long value = 0; value < meter->values; value++) {
        long objects = meter->objects / meter->values;
        for (long object = 0; object < objects; object++) {
            write_value(buffer + object * VALUE_BYTES, meter->step, value * objects + object);
        }
        helicsPublicationPublishBytes(publications[value], buffer, objects * VALUE_BYTES, &error);
    }
}

static void reflect(Meter *meter, HelicsInput *inputs, char *buffer) {
    for (long value = 0; value < meter->values; value++) {
        long objects = meter->objects / meter->values;
        int bytes = 0;
        helicsInputGetBytes(inputs[value], buffer, objects * VALUE_BYTES, &bytes, &error);
        require(bytes == objects * VALUE_BYTES, "a value is missing");
        for (long object = 0; object < objects; object++) {
            char due[VALUE_BYTES];
            write_value(due, meter->step, value * objects + object);
            require(!memcmp(buffer + object * VALUE_BYTES, due, VALUE_BYTES), "a value is wrong");
            meter->deliveries++;
        }
    }
}

static void lock_step(HelicsFederate federate, Meter *meter) {
    // Only connected federates synchronise, and a global endpoint connects each to all.
    helicsFederateRegisterGlobalEndpoint(federate, helicsFederateGetName(federate), "", &error);
    void **handles = calloc(meter->values + 1, sizeof *handles);
    char *buffer = calloc(meter->objects + 1, VALUE_BYTES);
    require(handles && buffer, "out of memory");
    for (long value = 0; value < meter->values; value++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "value-%ld", value);
        HelicsDataTypes type = HELICS_DATA_TYPE_RAW;
        handles[value] = meter->index == SENDER
            ? helicsFederateRegisterGlobalPublication(federate, name, type, "", &error)
            : helicsFederateRegisterSubscription(federate, name, "", &error);
    }
    helicsFederateEnterExecutingMode(federate, &error);
    while (meter->step < meter->all_steps) {
        if (meter->index == SENDER) publish(meter, handles, buffer);
        HelicsTime granted = helicsFederateRequestTime(federate, meter->step + 1, &error);
        require(granted == meter->step + 1, "another time was granted than was asked for");
        if (meter->index != SENDER) reflect(meter, handles, buffer);
        end_step(meter);
    }
    free(handles);
    free(buffer);
}

// Commands bypass time management, which makes them the fastest messages. They are text.
static void round_trip(HelicsFederate federate, Meter *meter) {
    helicsFederateEnterExecutingMode(federate, &error);
    while (meter->step < meter->all_steps) {
        char due[VALUE_BYTES + 1];
        snprintf(due, sizeof due, "%0*ld", VALUE_BYTES, meter->step);
        if (meter->index == SENDER) helicsFederateSendCommand(federate, "federate-1", due, &error);
        require(!strcmp(helicsFederateWaitCommand(federate, &error), due), "a message is wrong");
        meter->deliveries++;
        if (meter->index != SENDER) helicsFederateSendCommand(federate, "federate-0", due, &error);
        end_step(meter);
    }
}

static HelicsFederate join(const char *core_type, const char *options, long index) {
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "federate-%ld", index);
    HelicsFederateInfo info = helicsCreateFederateInfo();
    helicsFederateInfoSetCoreTypeFromString(info, core_type, &error);
    helicsFederateInfoSetCoreInitString(info, options, &error);
    helicsFederateInfoSetFlagOption(info, HELICS_FLAG_UNINTERRUPTIBLE, HELICS_TRUE, &error);
    helicsFederateInfoSetTimeProperty(info, HELICS_PROPERTY_TIME_PERIOD, 1, &error);
    HelicsFederate federate = helicsCreateCombinationFederate(name, info, &error);
    require(federate != NULL, "cannot join");
    helicsFederateInfoFree(info);
    return federate;
}

static void run_federate(char **arguments) {
    Meter meter = {
        .index = atol(arguments[4]),
        .warm_up_steps = atol(arguments[5]),
        .all_steps = atol(arguments[6]),
        .delay_us = atol(arguments[7]),
        .objects = atol(arguments[8]),
        .values = atol(arguments[9]),
    };
    HelicsFederate federate = join(arguments[2], arguments[3], meter.index);
    (strcmp(arguments[1], "round-trip") == 0 ? round_trip : lock_step)(federate, &meter);
    printf("{\"seconds\": %.9f, \"deliveries\": %ld}\n", meter.timed, meter.deliveries);
    fflush(stdout);
    helicsFederateFinalize(federate, &error);
}

static void run_broker(const char *core_type, const char *options) {
    HelicsBroker broker = helicsCreateBroker(core_type, "broker", options, &error);
    require(helicsBrokerIsConnected(broker), "the broker cannot listen");
    puts("listening");
    fflush(stdout);
    helicsBrokerWaitForDisconnect(broker, -1, &error);
}

int main(int count, char **arguments) {
    pthread_t watcher;
    require(pthread_create(&watcher, NULL, exit_with_input, NULL) == 0, "cannot start a thread");
    require(!strncmp(helicsGetVersion(), VERSION, strlen(VERSION)), "this is not HELICS " VERSION);
    require(count == 4 || count == 10, "wrong arguments; see the top of program.c");
    if (count == 4) {
        run_broker(arguments[2], arguments[3]);
    } else {
        run_federate(arguments);
    }
    // An ordinary exit would wait for the watcher to let go of standard input.
    _exit(0);
}
