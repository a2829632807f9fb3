/* Packs the records on standard input into a pak, on the C library alone.
 *
 *     baker DESTINATION < INPUT
 *
 * The input is a run of records, each a u32 length and that many bytes. The pak holds each record followed by its
 * CRC-32. The exit code is 0 only if the whole new pak is in place.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static uint32_t crc32(const unsigned char *bytes, uint32_t length) {
    uint32_t crc = ~0u;
    while (length--) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return ~crc;
}

/* The caller frees the record. NULL at the end of the file, or if the record is cut short. */
static unsigned char *read_record(FILE *file, uint32_t *length) {
    unsigned char *record = fread(length, sizeof *length, 1, file) ? malloc((size_t)*length + 1) : NULL;
    if (record && fread(record, 1, *length, file) == *length) return record;
    free(record);
    return NULL;
}

/* Gives the number of records, or -1. */
static long write_pak(FILE *file) {
    long count = 0;
    uint32_t length;
    for (unsigned char *record; (record = read_record(stdin, &length)); count++) {
        uint32_t crc = crc32(record, length);
        fwrite(&length, sizeof length, 1, file);
        fwrite(record, 1, length, file);
        fwrite(&crc, sizeof crc, 1, file);
        free(record);
    }
    if (fflush(file) || ferror(file)) return -1;
    if (fsync(fileno(file))) return -1;
    return count;
}

static int is_sound(const char *path, long count) {
    FILE *file = fopen(path, "rb");
    if (!file) return 0;
    uint32_t length, crc;
    for (unsigned char *record; (record = read_record(file, &length)); free(record))
        count -= fread(&crc, sizeof crc, 1, file) && crc == crc32(record, length);
    fclose(file);
    return count == 0;
}

int main(int argc, char **argv) {
    char temporary[4096];
    if (argc != 2 || snprintf(temporary, sizeof temporary, "%s.XXXXXX", argv[1]) >= (int)sizeof temporary) {
        fputs("usage: baker DESTINATION < INPUT\n", stderr);
        return 2;
    }
    const char *destination = argv[1];
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) return perror(destination), 1;
    FILE *file = fdopen(descriptor, "wb");
    long count = file ? write_pak(file) : -1;
    int done = file && fclose(file) == 0 && count >= 0;
    done = done && is_sound(temporary, count);
    done = done && rename(temporary, destination) == 0;
    if (!done) fprintf(stderr, "%s was not replaced\n", destination);
    remove(temporary);
    return !done;
}
