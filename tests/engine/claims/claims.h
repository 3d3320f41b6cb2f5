#pragma once

// Everyday programs, each with a sentence that its source makes true and one that it makes false.

#include <map>
#include <string>

namespace passwalk::test {

struct Claim {
  std::string lab;
  std::string path;
  std::string source;
  const char* said;
  const char* unsaid;
  std::string flags;
};

using Claims = std::map<std::string, Claim>;

extern const Claims aliasClaims;
extern const Claims backEndClaims;
extern const Claims flowClaims;
extern const Claims loopsClaims;
extern const Claims parallelClaims;
extern const Claims motionClaims;
extern const Claims openmpClaims;
extern const Claims storageClaims;
extern const Claims vectorizeClaims;
extern const Claims vectorizeFixClaims;
extern const Claims wholeCompileClaims;

// Programs that several labs are tried on.

inline const char* const rowSums =
    R"(__kernel void f(__global const float *a, __global float *out, int n) {
  float s = 0;
  for (int k = 0; k < n; k++)
    s += a[get_global_id(0) * n + k];
  out[get_global_id(0)] = s;
})";

inline const char* const breadthFirst = R"(#include <vector>
int reach(const std::vector<std::vector<int>> &adj, int start) {
  std::vector<int> dist(adj.size(), -1);
  std::vector<int> queue;
  queue.push_back(start);
  dist[start] = 0;
  int far = 0;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    int u = queue[head];
    for (int v : adj[u]) {
      if (dist[v] >= 0) continue;
      dist[v] = dist[u] + 1;
      if (dist[v] > far) far = dist[v];
      queue.push_back(v);
    }
  }
  return far;
})";

inline const char* const gridStride = R"(__global__ void f(float *y, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    y[i] *= 3;
})";

inline const char* const builtVector = R"(#include <vector>
std::vector<int> f(const std::vector<int> &a, int n) {
  std::vector<int> b(n);
  for (int i = 0; i < n; i++)
    b[i] = a[i] * 2;
  return b;
})";

inline const char* const caught = R"(int parse(int);
int f(int n) {
  int good = 0;
  for (int i = 0; i < n; i++)
    try { good += parse(i); }
    catch (int error) { good = -1; }
  return good;
})";

inline const char* const removeKey =
    R"(struct node { int key; struct node *next; }; void free(void *);
      struct node *f(struct node *head, int key) {
        struct node **link = &head;
        while (*link) {
          struct node *cur = *link;
          if (cur->key == key) { *link = cur->next; free(cur); }
          else link = &cur->next;
        }
        return head;
      })";

inline const char* const binarySearch = R"(int find(const int *v, int n, int key) {
        int lo = 0, hi = n - 1;
        while (lo <= hi) {
          int mid = (lo + hi) / 2;
          if (v[mid] == key)
            return mid;
          if (v[mid] < key)
            lo = mid + 1;
          else
            hi = mid - 1;
        }
        return -1;
      })";

} // namespace passwalk::test
