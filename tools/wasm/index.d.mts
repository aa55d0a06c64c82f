/** The contents of a .spv file in either byte order, or its words as hexadecimal text. */
export type Input = ArrayBuffer | ArrayBufferView;

/**
 * Runs the passes on one module. The flags are spirv-hone's passes and options, a word each, and
 * are `['-O']` if left out. A module that fails gives a result; a flag that is refused throws.
 * The reflection costs a second run when first read, unless the flags have --reflect or a target.
 */
export function optimize(module: Input, flags?: readonly string[]): Result;

/** The same across the stages of one graphics pipeline, in any order. If one fails, they all do. */
export function optimizePipeline(modules: readonly Input[], flags?: readonly string[]): PipelineResult;

/** Such as "1.2.3". */
export const version: string;
/** The newest SPIR-V that can be read, such as "SPIR-V 1.6 revision 4". */
export const headersVersion: string;

/** `different` comes from --verify, and `undecided` from --check with --validator=native. */
export type Status = 'ok' | 'failed' | 'different' | 'inconclusive' | 'undecided';

export type Result = {
  diagnostics: Diagnostic[];
  /** What --stats and --time-report print. */
  log: string;
} & (
  | {status: 'ok'; words: Uint32Array; reflection: Reflection}
  | {status: Exclude<Status, 'ok'>; words: null; reflection: null}
);

export type PipelineResult = {
  /** The first error. All else that is said of a module is in its own result. */
  diagnostics: Diagnostic[];
  /** In the order of the inputs. */
  modules: Result[];
} & (
  | {status: 'ok'; reflection: PipelineReflection}
  | {status: Exclude<Status, 'ok'>; reflection: null}
);

export interface Diagnostic {
  severity: 'note' | 'warning' | 'error';
  message: string;
  /** The place in the shader's source, where the module has line information. */
  file: string | null;
  line: number | null;
}

/** What the output needs of its host. Later releases may add fields and values. */
export interface Reflection {
  format: number;
  entry_points: EntryPoint[];
  host_changes: HostChanges;
  /** For `requestDevice`, under --target=webgpu or --check-target=webgpu. */
  required_limits?: Record<string, number>;
  required_features?: string[];
}

export interface PipelineReflection extends Reflection {
  entry_points: (EntryPoint & {module: number})[];
  layout: {
    resources: (Resource & {stages: string[]})[];
    push_constant_ranges: {stages: string[]; offset: number; size: number}[];
    bind_group_layouts?: BindGroupLayout[];
  };
}

export interface EntryPoint {
  name: string;
  /** `vertex`, `fragment`, `compute`, or another execution model in snake case. */
  stage: string;
  workgroup_size: [number, number, number] | null;
  inputs: (BuiltIn | Varying)[];
  outputs: (BuiltIn | Varying)[];
  resources: Resource[];
  specialization_constants: (Constant & {default: number | boolean | null})[];
  workgroup_variables: WorkgroupVariable[];
  bind_group_layouts?: BindGroupLayout[];
}

export interface BuiltIn {
  name: string | null;
  type: string;
  built_in: string;
  built_in_id: number;
}

export interface Varying {
  name: string | null;
  type: string;
  location: number;
  component: number;
  index?: number;
  interpolation: 'perspective' | 'linear' | 'flat';
  sampling: 'center' | 'centroid' | 'sample';
}

export interface Constant {
  id: number;
  name: string | null;
  type: string;
}

export interface WorkgroupVariable {
  name: string | null;
  bytes: number;
  align: number;
  contains_matrix: boolean;
  metal_bytes: number;
}

export interface Binding {
  name: string | null;
  kind: 'uniform_buffer' | 'storage_buffer' | 'push_constants' | 'texture' | 'storage_texture' |
    'sampler' | 'combined_image_sampler' | 'uniform_texel_buffer' | 'storage_texel_buffer' |
    'input_attachment' | 'acceleration_structure' | 'other';
  /** Both are null for push constants. */
  set: number | null;
  binding: number | null;
}

export interface Resource extends Binding {
  /** Null for an unsized array. */
  count: number | null;
  size: number | null;
  min_binding_size?: number;
  array_stride?: number;
  access?: 'read' | 'write' | 'read_write';
  dimension?: '1d' | '2d' | '3d' | 'cube' | 'rect' | 'buffer' | 'other';
  arrayed?: boolean;
  multisampled?: boolean;
  depth?: boolean;
  sampled_type?: string;
  format?: string;
  input_attachment_index?: number;
  comparison?: boolean;
}

/** `entries` are those of WebGPU's `createBindGroupLayout`. */
export interface BindGroupLayout {
  group: number;
  entries: {
    binding: number;
    visibility: number;
    buffer?: {type: 'uniform' | 'storage' | 'read-only-storage'; minBindingSize: number};
    sampler?: {type: 'filtering' | 'non-filtering' | 'comparison'};
    texture?: {
      sampleType: 'float' | 'unfilterable-float' | 'depth' | 'sint' | 'uint';
      viewDimension: ViewDimension;
      multisampled: boolean;
    };
    storageTexture?: {
      access: 'read-only' | 'write-only' | 'read-write';
      format: string;
      viewDimension: ViewDimension;
    };
  }[];
}

export type ViewDimension = '1d' | '2d' | '2d-array' | 'cube' | 'cube-array' | '3d';

/** What the host must do otherwise than for the input. */
export interface HostChanges {
  bindings: (Binding & {
    old_set: number;
    old_binding: number;
    old_element?: number;
    input_attachment_index?: number;
    notes: string[];
  })[];
  added_buffers: (Binding & {
    holds: 'push_constants' | 'draw_parameters';
    min_binding_size: number;
    members: BufferMember[];
  })[];
  locations: {direction: 'input' | 'output'; location: number; old_location: number}[];
  entry_points: {name: string; old_name: string}[];
  frozen_constants: (Constant & {value: number | boolean | null})[];
  assumed_zero: ('base_vertex' | 'base_instance' | 'draw_index' | 'view_index')[];
}

export interface BufferMember {
  name: string | null;
  offset: number;
  size: number;
  array_stride?: number;
  matrix_stride?: number;
  row_major?: boolean;
}
