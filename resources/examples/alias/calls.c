#include <stdatomic.h>
#include <string.h>

const char greeting[] = "hello";
char buffer[8];
atomic_int ready;

int publish(char *name, int i) {
  memcpy(buffer, name, 8);
  int length = strlen(name);
  atomic_store(&ready, 1);
  return greeting[i] + length;
}
