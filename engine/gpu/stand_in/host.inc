R"header(// Host code never runs. It has to parse, so that its launches are seen.
typedef struct __pw_stream *hipStream_t, *cudaStream_t;
typedef struct {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerMultiprocessor, memPitch,
      textureAlignment;
  int major, minor, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor, warpSize,
      maxThreadsDim[3], maxGridSize[3], regsPerBlock, clockRate, memoryClockRate, memoryBusWidth,
      l2CacheSize, computeMode, deviceOverlap, canMapHostMemory, concurrentKernels, integrated;
} hipDeviceProp_t, cudaDeviceProp;

#define PW_CALL(api, name) template <class... Arguments> api##Error_t api##name(Arguments&&...);
#define PW_CALLS(api, a, b, c, d) PW_CALL(api, a) PW_CALL(api, b) PW_CALL(api, c) PW_CALL(api, d)
#define PW_RUNTIME(api) \
  typedef enum api##Error { api##Success, api##ErrorInvalidValue, api##ErrorMemoryAllocation, \
                            api##ErrorNotReady } api##Error_t; \
  typedef struct __pw_event* api##Event_t; \
  enum api##MemcpyKind { api##MemcpyHostToHost, api##MemcpyHostToDevice, api##MemcpyDeviceToHost, \
                         api##MemcpyDeviceToDevice, api##MemcpyDefault }; \
  enum { api##HostAllocDefault, api##HostAllocMapped, api##StreamNonBlocking, \
         api##FuncCachePreferShared, api##FuncCachePreferL1, \
         api##FuncAttributeMaxDynamicSharedMemorySize }; \
  struct api##PitchedPtr { void* ptr; size_t pitch, xsize, ysize; }; \
  struct api##Extent { size_t width, height, depth; }; \
  const char *api##GetErrorString(int), *api##GetErrorName(int); \
  PW_CALLS(api, Malloc, MallocManaged, MallocHost, MallocPitch) \
  PW_CALLS(api, MallocAsync, MallocArray, HostMalloc, HostAlloc) \
  PW_CALLS(api, Free, FreeHost, FreeArray, FreeAsync) \
  PW_CALLS(api, HostFree, Memset, MemsetAsync, MemGetInfo) \
  PW_CALLS(api, Memcpy, MemcpyAsync, Memcpy2D, MemcpyToArray) \
  PW_CALLS(api, MemcpyToSymbol, MemcpyFromSymbol, GetSymbolAddress, MemPrefetchAsync) \
  PW_CALL(api, DeviceSynchronize) PW_CALL(api, DeviceReset) \
  [[deprecated]] api##Error_t api##ThreadSynchronize(), api##ThreadExit(); \
  PW_CALLS(api, SetDevice, GetDevice, GetDeviceCount, GetDeviceProperties) \
  PW_CALLS(api, GetLastError, PeekAtLastError, FuncSetCacheConfig, FuncSetAttribute) \
  PW_CALLS(api, StreamCreate, StreamCreateWithFlags, StreamSynchronize, StreamDestroy) \
  PW_CALLS(api, EventCreate, EventRecord, EventSynchronize, EventElapsedTime) \
  PW_CALLS(api, EventDestroy, EventQuery, StreamWaitEvent, DeviceSetCacheConfig) \
  PW_CALLS(api, BindTexture, BindTexture2D, BindTextureToArray, UnbindTexture) \
  PW_CALLS(api, CreateTextureObject, DestroyTextureObject, ProfilerStart, ProfilerStop)
PW_RUNTIME(hip) PW_RUNTIME(cuda)

extern "C" int __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);
extern "C" int hipConfigureCall(dim3, dim3, size_t = 0, hipStream_t = 0);
extern "C" hipError_t hipLaunchKernel(const void*, dim3, dim3, void**, size_t = 0, hipStream_t = 0);
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t = 0, cudaStream_t = 0);
#define hipStreamDefault 0
#define cudaStreamDefault 0
#define hipStreamPerThread hipStream_t(2)
#define cudaStreamPerThread hipStream_t(2)
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...) \
  kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__)
)header"
