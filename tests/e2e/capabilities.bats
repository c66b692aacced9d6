#!/usr/bin/env bats
# A user's shader runs on Vulkan if the device has what it needs, and otherwise the skip names that.
# NEW_HEADERS names a folder with current headers of Vulkan and SPIR-V.

load ../lib/common
load ../lib/reproducers

# shader NAME PASSING LINE...: GLSL that is given the buffer y and the i32 n, and must write 5.
shader() {
    mkdir -p cases
    printf '%s\n' '#version 450' "${@:3}" >"cases/$1.comp"
    write_case "$1" "glsl: {file: $1.comp, passing: [$2]}"
}

write_case() {
    echo "{format: 1, name: $1, dtypes: [i32], scalars: {n: 5}, outputs: {y: {expect: [5]}},
           launch: {threads: 1}, native: {$2}}" >"cases/$1.yaml"
}

# module NAME DECLARATIONS MODE TYPES: SPIR-V that writes 5. Numbers such as !6029 stand for names
# that the assembler may not know.
module() {
    command -v spirv-as >/dev/null || skip "spirv-as is not installed"
    mkdir -p cases
    spirv-as --target-env vulkan1.3 -o "cases/$1.spv" - <<END
        OpCapability Shader $2
        OpMemoryModel Logical ${model:-GLSL450}
        OpEntryPoint GLCompute %main "main" %y
        $3
        OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
        OpDecorate %y DescriptorSet 0 OpDecorate %y Binding 0
        %void = OpTypeVoid %function = OpTypeFunction %void
        %int = OpTypeInt 32 0 %float = OpTypeFloat 32
        %0 = OpConstant %int 0 %1 = OpConstant %int 1 %2 = OpConstant %int 2
        %3 = OpConstant %int 3 %5 = OpConstant %int 5 %8 = OpConstant %int 8
        %block = OpTypeStruct %int
        %to_block = OpTypePointer StorageBuffer %block %to_int = OpTypePointer StorageBuffer %int
        %y = OpVariable %to_block StorageBuffer
        ${4-}
        %main = OpFunction %void None %function %start = OpLabel
        %place = OpAccessChain %to_int %y %0 OpStore %place %5
        OpReturn OpFunctionEnd
END
    write_case "$1" "spirv: {file: $1.spv}"
}

one_thread='OpExecutionMode %main LocalSize 1 1 1'
bound='layout(binding = 0) buffer Y { int y; }; layout(push_constant) uniform P { int n; };'
pointer='layout(buffer_reference) buffer Y { int value; };'

outcome() {
    of "user.$1.i32" '"\(.status) \(.skip_kind // ""): \(.reason)"'
}

write_newer_modules() {
    module controls2 'OpCapability !6029 OpExtension "SPV_KHR_float_controls2"' \
        "$one_thread OpExecutionModeId %main !6028 %float %0"
    module bf16 'OpCapability !5116 OpExtension "SPV_KHR_bfloat16"' "$one_thread"
    local name rows matrices='OpCapability VulkanMemoryModel OpCapability !6022
                              OpExtension "SPV_KHR_cooperative_matrix"'
    for name in listed:8 unlisted:5; do
        rows=${name#*:}
        model=Vulkan module "${name%:*}" "$matrices" 'OpExecutionMode %main LocalSize 64 1 1' \
            "%last = OpUndef %int !0x00071168 %matrix %float %3 %$rows %8 %2"
    done
}

@test "a shader gets the features and the version of SPIR-V that it needs" {
    shader dot '' '#extension GL_EXT_spirv_intrinsics : require' "$bound" \
        'spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450)' \
        'int OpSDot(int a, int b, spirv_literal int format);' \
        'void main() { y = OpSDot(n | 0xff00, 0x0502, 0); }'
    shader spirv15 '' '#extension GL_KHR_shader_subgroup_ballot : require' "$bound" \
        'void main() { y = subgroupBroadcast(n, n - 5); }'
    shader scalar_layout '' '#extension GL_EXT_scalar_block_layout : require' "$bound" \
        'layout(binding = 0, scalar) buffer Z { int first; ivec4 rest; };' 'void main() { first = n; }'
    shader addresses addresses '#extension GL_EXT_buffer_reference : require' "$pointer" \
        'layout(push_constant) uniform P { Y y; int n; };' 'void main() { y.value = n; }'
    shader addresses_uniform 'addresses, uniform' '#extension GL_EXT_buffer_reference : require' \
        "$pointer" 'layout(binding = 0) uniform P { Y y; int n; };' 'void main() { y.value = n; }'
    module size_by_id '' 'OpExecutionModeId %main LocalSizeId %1 %1 %1'
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation on_lavapipe 0 --cases cases -t '^user\.'
    assert_equal "$(records case .status)" "pass pass pass pass pass pass"
    lacks results/results.jsonl '"log":'

    with_shim FAULT=minimal
    on_lavapipe 77 --cases cases -t '^user\.(spirv15|size_by_id)'
    assert_equal "$(outcome spirv15)" \
        "skip device: capability: Vulkan 1.2 is not supported (needed for SPIR-V 1.5)"
}

@test "a skip names what is missing, even where the validator is too old for the module" {
    write_newer_modules
    module unknown 'OpCapability !99999' "$one_thread"
    on_lavapipe 77 --cases cases -t '^user\.(bf16|unknown)'
    assert_equal "$(outcome bf16)" \
        "skip device: capability: shaderBFloat16Type is not supported (needed for BFloat16TypeKHR)"
    assert_equal "$(outcome unknown)" \
        "skip harness: capability: gpuconform cannot enable capability number 99999"
}

@test "a module that cannot be inspected, or that Vulkan forbids, is a skip" {
    local i deep='%t0 = OpTypeStruct %int' wide='%t0 = OpTypeStruct %int'
    for i in {1..520}; do deep+=" %t$i = OpTypeArray %t$((i - 1)) %1"; done
    for i in {1..60}; do wide+=" %t$i = OpTypeStruct %t$((i - 1)) %t$((i - 1))"; done
    module deep '' "$one_thread" "$deep"
    module wide '' "$one_thread" "$wide"
    module wrap 'OpExtension "SPV_KHR_no_integer_wrap_decoration"' "$one_thread"
    module size '' "$one_thread OpDecorate %size BuiltIn WorkgroupSize" \
        '%ints = OpTypeVector %int 3 %pair = OpTypeVector %int 2 %twos = OpConstantComposite %pair %2 %2
         %sums = OpSpecConstantOp %pair IAdd %twos %twos %x = OpSpecConstantOp %int CompositeExtract %sums 0
         %size = OpSpecConstantComposite %ints %x %1 %1'
    on_lavapipe 77 --cases cases -t '^user\.'
    assert_equal "$(outcome deep)" \
        "skip harness: type: gpuconform reads none that has more than 512 levels or 65536 members in all"
    assert_equal "$(outcome wide)" "$(outcome deep)"
    [[ $(outcome wrap) == "skip api: capability: Vulkan lets no module declare"* ]]
    [[ $(outcome size) == "skip harness: local size: "* ]]
}

@test "a newer lavapipe runs modules that the validator is too old for" {
    needs_backend vulkan
    [[ -e ${NEW_LAVAPIPE-} ]] || skip "no newer lavapipe is installed; NEW_LAVAPIPE names it"
    write_newer_modules
    exits 0 "$gpuconform" run --driver "$NEW_LAVAPIPE" --cases cases --no-batch \
        -t '^user\.' -t '^integer\.rem\.i32\.negative\.loads$'
    assert_equal "$(outcome controls2), $(outcome listed)" "pass : , pass : "
    [[ $(outcome unlisted) == "skip device: cooperative matrix: the device lists no 5 x 8 accumulator of f32"* ]]
    assert_equal "$(of integer.rem.i32.negative.loads .status)" pass
}

@test "a buffer has no further usage unless a launch needs it" {
    shader bound '' "$bound" 'void main() { y = n; }'
    shader addresses addresses '#extension GL_EXT_buffer_reference : require' "$pointer" \
        'layout(push_constant) uniform P { Y y; int n; };' 'void main() { y.value = n; }'
    with_shim FAULT=plain-memory
    on_lavapipe 0 --cases cases -t '^(user\.bound\.|math\.abs\.f32\.v1$)'
    run "$gpuconform" run --driver "$lavapipe" --cases cases -t '^user\.addresses\.' -o moved
    has moved/results.jsonl 'vkCreateBuffer failed'
}

@test "a pointer must be given a buffer's address" {
    shader swapped addresses '#extension GL_EXT_buffer_reference : require' "$pointer" \
        'layout(push_constant) uniform P { int n; Y y; };' 'void main() { y.value = n; }'
    sed -i 's/scalars: {n: 5}/scalars: {n: {dtype: u64, value: 4096}}/' cases/swapped.yaml
    on_lavapipe 1 --cases cases -t '^user\.'
    [[ $(outcome swapped) == "error : the shader reads an address at byte 8 of its arguments, but no buffer's"* ]]
}

@test "a reproducer passes addresses, and enables what the run enabled" {
    needs_lavapipe
    shader wrong addresses '#extension GL_EXT_buffer_reference : require' "$pointer" \
        'layout(push_constant) uniform P { Y y; int n; };' 'void main() { y.value = n + 1; }'
    shrink_time=0 reproduces_alone "$lavapipe" user.wrong.i32 --cases cases
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation exits 1 o/repro
    lacks out VUID
    has o/repro.c 'require\(device_has\("bufferDeviceAddress"\)'
    for name in $(records device '.enabled[]'); do
        has o/repro.c "\"$name\""
    done
    lacks o/repro.c '[Rr]obust'
}

@test "the tables agree with current headers" {
    [[ -e ${NEW_HEADERS-}/vulkan/vulkan_core.h ]] || skip "no current headers are installed; NEW_HEADERS names them"
    local top=$BATS_TEST_DIRNAME/../..
    cc -I"$top" -o tables "$top"/tests/soundness/vulkan_tables.c "$top"/backends/vulkan/{features,capabilities}.c
    ./tables >claims.c
    sed -n 's/^#define \(Spv[^ ]*\) \(.*\)/HOLDS(\1 == \2);/p' "$top/kernel/print/spirv/enumerants.h" >>claims.c
    # shellcheck disable=SC2046
    cc -fsyntax-only -I"$NEW_HEADERS" -I"$top" $(pkg-config --cflags glib-2.0) claims.c "$top/backends/vulkan/matrices.c"
    sed -n 's/^ *VK_STRUCTURE_TYPE_//p' "$NEW_HEADERS/vulkan/vulkan_core.h" | tr -d '_ ' >types
    sed -n 's|^// ||p' claims.c >claimed
    has claimed Float8
    assert_equal "$(grep -vixFf types claimed)" ""
}
