/* CRC-32C, as Checksum.java has it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define CHECKSUM_DIGITS 8

static inline uint32_t checksum(const void *bytes, size_t size) {
    static uint32_t table[256];
    if (!table[1])
        for (uint32_t byte = 0; byte < 256; byte++) {
            table[byte] = byte;
            for (int bit = 0; bit < 8; bit++) table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0x82F63B78 : 0);
        }
    uint32_t sum = UINT32_MAX;
    for (const unsigned char *at = bytes; size-- > 0; at++) sum = table[(sum ^ *at) & 0xFF] ^ sum >> 8;
    return ~sum;
}

/* A sealed block ends in the checksum of the rest, in hexadecimal. */
static inline void block_seal(char *block, size_t size) {
    char digits[CHECKSUM_DIGITS + 1];
    snprintf(digits, sizeof digits, "%08x", checksum(block, size - CHECKSUM_DIGITS));
    memcpy(block + size - CHECKSUM_DIGITS, digits, CHECKSUM_DIGITS);
}

static inline bool block_is_sound(const char *block, size_t size) {
    if (size < CHECKSUM_DIGITS) return false;
    char digits[CHECKSUM_DIGITS + 1];
    snprintf(digits, sizeof digits, "%08x", checksum(block, size - CHECKSUM_DIGITS));
    return memcmp(block + size - CHECKSUM_DIGITS, digits, CHECKSUM_DIGITS) == 0;
}
