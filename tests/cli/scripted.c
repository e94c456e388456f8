// Answers one query as the next letter of the file SCRIPT says.
#include <stdio.h>
#include <stdlib.h>

#define SCRIPT (getenv("SCRIPT") ? getenv("SCRIPT") : "script")

static char next_letter(void) {
  char letters[64] = "";
  FILE *file = fopen(SCRIPT, "r");
  fgets(letters, sizeof letters, file);
  fclose(file);
  if (letters[1]) {
    file = fopen(SCRIPT, "w");
    fputs(letters + 1, file);
    fclose(file);
  }
  return letters[0];
}

static int scripted(int query, size_t room, void *value, size_t *size) {
  static char letter;
  if (query != UR_DEVICE_INFO_GPU_EU_COUNT) return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
  if (!letter) letter = next_letter();
  if (letter == 's') return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
  if (letter == 'f') return 1;
  if (letter == 'g') return 2;
  if (letter == 'v') *(volatile int *)0 = 0;
  if (letter == 'c') {
    fputs("\xff\x1b[2J\x7f\xc2\x9b\xef\xbf\xbf</script><b>&\n", stderr);
    abort();
  }
  if (value && room < 4) return UR_RESULT_ERROR_INVALID_SIZE;
  if (value) *(uint32_t *)value = 8;
  if (size) *size = 4;
  return 0;
}

