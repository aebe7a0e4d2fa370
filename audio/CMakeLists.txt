add_layer(audio USES engine system samples PACKAGES libutf8proc)

# Nothing here looks at floating-point exceptions, and while GCC keeps them exact it will not
# vectorise a loop that chooses between two numbers.
target_compile_options(audio PRIVATE -fno-trapping-math)

# The kernels say where they fuse a multiply with an add. Left to the compiler, two copies of one
# loop could round differently, and a voice's bits would depend on which voices it ran beside.
set_source_files_properties(kernels/baseline.c kernels/avx2.c kernels/avx512.c
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_property(SOURCE kernels/avx2.c APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE kernels/avx512.c APPEND PROPERTY COMPILE_OPTIONS -mavx512f -mavx512dq -mfma)
  target_compile_definitions(audio PRIVATE KERNELS_FOR_X86)
endif()
