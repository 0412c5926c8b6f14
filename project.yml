title: spacy_ja_pas
description: >
  Trains ja_pas_context and ja_reorder_comma on KWDLC, the Wikipedia Annotated Corpus and J-CRe3.
  Set a variable like this, with the dot: spacy project run train . --vars.archives FOLDER

vars:
  # Holds the three corpora's archives; one that is missing is downloaded into it.
  archives: assets
  # A folder of your own *.knp files: `train` adds them to the public corpora, `finetune` trains on them alone.
  knp: ""
  # The folder of the NAIST Text Corpus 1.5, or of the Kyoto Text Corpus, to use in place of the public corpora.
  ntc: ""
  kyoto: ""
  # A folder of well-written prose, for `adapt`, `distil` and `distil-large`.
  prose: ""
  # For `distil-large`: a folder of prose of any kind, chat and reviews too, for ja_pas_context.
  any_prose: ""
  # For `adapt`: the pipeline that parses the prose and from which training starts.
  teacher: bundled
  # For `distil`: the pipeline from which the students start.
  student: bundled
  corpus: corpus
  output: training
  metrics: metrics
  split: dev
  gpu_id: -1
  # A Hugging Face encoder. `train` puts it in front of the BiLSTM; elsewhere it replaces the config's own.
  encoder: ""
  pas_steps: 8000
  reorder_steps: 3500
  adapt_steps: 12000
  finetune_steps: 500
  finetune_rate: 0.0003
  # 0 takes a bundled transformer model as it is.
  pas_teacher_steps: 0
  reorder_teacher_steps: 0
  # How much prose the teachers label, for ja_pas_context and for ja_reorder_comma.
  lesson_characters: 2600000
  tree_characters: 3000000
  # How much is searched for ja_reorder_comma's hard negatives.
  mined_characters: 6000000
  # Processes that label prose or prepare batches. More than one pays with a GPU.
  jobs: 1
  pas_student_steps: 7500
  reorder_student_steps: 5000
  gold_steps: 200
  # For `papers`. With 0, steps follow the papers' own stopping rules, and every sentence is scored.
  paper_rates: 0.0001,0.00005,0.00002
  paper_seeds: 3
  paper_pas_steps: 0
  paper_reorder_rate: 0.00001
  paper_reorder_steps: 0
  paper_frozen_layers: 0
  paper_mixed_precision: 0
  paper_sentences: 0
  paper_jobs: 1

workflows:
  train: [fetch, convert, fit-pas, fit-reorder, evaluate]
  train-pas: [fetch, convert, fit-pas, evaluate]
  train-reorder: [fetch, convert, fit-reorder, evaluate]
  adapt: [fetch, convert, label-prose, fit-prose, evaluate]
  teachers: [fetch, convert, fit-pas-teacher, fit-reorder-teacher, evaluate-teachers]
  distil: [fetch, convert, fit-pas-teacher, fit-reorder-teacher, teach, fit-pas-student, fit-reorder-student, evaluate]
  distil-large: [fetch, convert, fit-large-teachers, teach-large, fit-large-students, evaluate-teachers, evaluate]
  papers: [fetch, convert, fit-papers, tabulate-papers]
  finetune: [convert-own, fit-own]
  smoke: [convert-sample, fit-sample]

# No command lists outputs: each finds for itself what is left to do, so running it again resumes it.
commands:
  - name: fetch
    help: Download the corpora that are not in the archives folder
    script:
      - python -m spacy_ja_pas.training fetch --archives "${vars.archives}" --ntc "${vars.ntc}" --kyoto "${vars.kyoto}"
  - name: convert
    help: Convert the corpora, and any KNP files of your own, to DocBins
    script:
      - python -m spacy_ja_pas.training convert --archives "${vars.archives}" --corpus "${vars.corpus}"
        --knp "${vars.knp}" --ntc "${vars.ntc}" --kyoto "${vars.kyoto}"
  - name: fit-pas
    help: Train ja_pas_context from scratch
    script:
      - python -m spacy_ja_pas.training fit configs/pas.cfg --corpus "${vars.corpus}" --output "${vars.output}/pas"
        --steps ${vars.pas_steps} --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id} --into "${vars.output}/pipeline"
  - name: fit-reorder
    help: Train ja_reorder_comma from scratch
    script:
      - python -m spacy_ja_pas.training fit configs/reorder.cfg --corpus "${vars.corpus}"
        --output "${vars.output}/reorder" --steps ${vars.reorder_steps} --encoder "${vars.encoder}"
        --gpu-id ${vars.gpu_id} --into "${vars.output}/pipeline"
  - name: label-prose
    help: Parse a folder of prose with the teacher
    script:
      - python -m spacy_ja_pas.training label --prose "${vars.prose}" --parser "${vars.teacher}"
        --corpus "${vars.corpus}" --characters ${vars.tree_characters} --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
  - name: fit-prose
    help: Go on training ja_reorder_comma on the parsed prose and the corpora together
    script:
      - python -m spacy_ja_pas.training fit configs/reorder.cfg --corpus "${vars.corpus}"
        --output "${vars.output}/adapted" --recipe configs/recipes/reorder_adapt.cfg --start "${vars.teacher}"
        --steps ${vars.adapt_steps} --gpu-id ${vars.gpu_id} --into "${vars.output}/pipeline"
  - name: fit-pas-teacher
    help: Train ja_pas_context on a transformer
    script:
      - python -m spacy_ja_pas.training fit configs/pas_teacher.cfg --corpus "${vars.corpus}"
        --output "${vars.output}/teacher/pas" --steps ${vars.pas_teacher_steps} --encoder "${vars.encoder}"
        --gpu-id ${vars.gpu_id}
  - name: fit-reorder-teacher
    help: Train ja_reorder_comma on a transformer
    script:
      - python -m spacy_ja_pas.training fit configs/reorder_teacher.cfg --corpus "${vars.corpus}"
        --output "${vars.output}/teacher/reorder" --steps ${vars.reorder_teacher_steps} --encoder "${vars.encoder}"
        --gpu-id ${vars.gpu_id}
  - name: teach
    help: Have those teachers label the prose
    script:
      - python -m spacy_ja_pas.training teach --prose "${vars.prose}" --corpus "${vars.corpus}"
        --teacher "${vars.output}/teacher/pas/model" --characters ${vars.lesson_characters} --jobs ${vars.jobs}
        --gpu-id ${vars.gpu_id}
      - python -m spacy_ja_pas.training label --prose "${vars.prose}" --corpus "${vars.corpus}"
        --parser "${vars.output}/teacher/reorder/model" --characters ${vars.tree_characters} --jobs ${vars.jobs}
        --gpu-id ${vars.gpu_id}
  - name: evaluate-teachers
    help: Score the teachers
    script:
      - python -m spacy_ja_pas.training assemble --pipeline "${vars.output}/teacher/pipeline"
        --model "${vars.output}/teacher/pas/model"
      - python -m spacy_ja_pas.training assemble --pipeline "${vars.output}/teacher/pipeline"
        --model "${vars.output}/teacher/reorder/model"
      - python -m spacy_ja_pas.training evaluate --pipeline "${vars.output}/teacher/pipeline" --corpus "${vars.corpus}"
        --split ${vars.split} --output "${vars.metrics}/teacher-${vars.split}.json"
  - name: fit-pas-student
    help: Go on training ja_pas_context on the teacher's lessons and the corpora, then on the corpora
    script:
      - python -m spacy_ja_pas.training fit configs/pas.cfg --corpus "${vars.corpus}"
        --output "${vars.output}/distilled/pas" --recipe configs/recipes/pas_student.cfg --start "${vars.student}"
        --steps ${vars.pas_student_steps} --gpu-id ${vars.gpu_id}
      - python -m spacy_ja_pas.training fit configs/pas.cfg --corpus "${vars.corpus}"
        --output "${vars.output}/distilled/pas-gold" --recipe configs/recipes/gold_finish.cfg
        --start "${vars.output}/distilled/pas/model" --steps ${vars.gold_steps} --gpu-id ${vars.gpu_id}
        --into "${vars.output}/pipeline"
  - name: fit-reorder-student
    help: Go on training ja_reorder_comma on the teacher's trees and the corpora, then on its hard negatives too
    script:
      - python -m spacy_ja_pas.training fit configs/reorder.cfg --corpus "${vars.corpus}"
        --output "${vars.output}/distilled/reorder" --recipe configs/recipes/reorder_adapt.cfg
        --start "${vars.student}" --steps ${vars.reorder_student_steps} --gpu-id ${vars.gpu_id}
      - python -m spacy_ja_pas.training mine --prose "${vars.prose}" --student "${vars.output}/distilled/reorder/model"
        --teacher "${vars.output}/teacher/reorder/model" --corpus "${vars.corpus}" --characters ${vars.mined_characters}
        --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
      - python -m spacy_ja_pas.training fit configs/reorder.cfg --corpus "${vars.corpus}"
        --output "${vars.output}/distilled/reorder-gold" --recipe configs/recipes/reorder_finish.cfg
        --start "${vars.output}/distilled/reorder/model" --steps ${vars.gold_steps} --gpu-id ${vars.gpu_id}
        --into "${vars.output}/pipeline"
  - name: fit-large-teachers
    help: Train three teachers on XLM-R large
    script:
      - python -m spacy_ja_pas.training fit configs/pas_teacher.cfg --recipe configs/recipes/gpu/pas_large.cfg
        --corpus "${vars.corpus}" --output "${vars.output}/large/pas-1" --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
        --borrow bundled
      - python -m spacy_ja_pas.training fit configs/pas_teacher.cfg --recipe configs/recipes/gpu/pas_large.cfg
        --corpus "${vars.corpus}" --output "${vars.output}/large/pas-2" --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
      - python -m spacy_ja_pas.training fit configs/reorder_teacher.cfg --recipe configs/recipes/gpu/reorder_large.cfg
        --corpus "${vars.corpus}" --output "${vars.output}/large/reorder" --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
        --borrow bundled
  - name: teach-large
    help: Have them label the prose
    script:
      - python -m spacy_ja_pas.training teach --prose "${vars.any_prose}" --corpus "${vars.corpus}"
        --teacher "${vars.output}/large/pas-1/model" --teacher "${vars.output}/large/pas-2/model"
        --characters ${vars.lesson_characters} --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
      - python -m spacy_ja_pas.training label --prose "${vars.prose}" --corpus "${vars.corpus}"
        --parser "${vars.output}/large/reorder/model" --characters ${vars.tree_characters} --jobs ${vars.jobs}
        --gpu-id ${vars.gpu_id}
  - name: fit-large-students
    help: Train all four of the package's models on their labels and the corpora
    script:
      - python -m spacy_ja_pas.training fit configs/pas_teacher.cfg --recipe configs/recipes/gpu/pas_trf.cfg
        --corpus "${vars.corpus}" --output "${vars.output}/teacher/pas" --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
      - python -m spacy_ja_pas.training fit configs/reorder_teacher.cfg --recipe configs/recipes/gpu/reorder_trf.cfg
        --corpus "${vars.corpus}" --output "${vars.output}/teacher/reorder" --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
      - python -m spacy_ja_pas.training fit configs/pas.cfg --recipe configs/recipes/gpu/pas_student.cfg
        --corpus "${vars.corpus}" --output "${vars.output}/large/pas-student" --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
        --into "${vars.output}/pipeline"
      - python -m spacy_ja_pas.training fit configs/reorder.cfg --recipe configs/recipes/gpu/reorder_student.cfg
        --corpus "${vars.corpus}" --output "${vars.output}/large/reorder-student" --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
        --into "${vars.output}/pipeline"
  - name: fit-papers
    help: Train the first paper's grid and the second paper's model
    script:
      - python -m spacy_ja_pas.training fit-papers --corpus "${vars.corpus}" --output "${vars.output}/papers"
        --rates ${vars.paper_rates} --seeds ${vars.paper_seeds} --pas-steps ${vars.paper_pas_steps}
        --reorder-rate ${vars.paper_reorder_rate} --reorder-steps ${vars.paper_reorder_steps}
        --frozen-layers ${vars.paper_frozen_layers} --mixed-precision ${vars.paper_mixed_precision}
        --jobs ${vars.paper_jobs} --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}
  - name: tabulate-papers
    help: Score those models and the bundled ones in the papers' settings
    script:
      - python -m spacy_ja_pas.training tabulate-papers --corpus "${vars.corpus}" --runs "${vars.output}/papers"
        --split ${vars.split} --sentences ${vars.paper_sentences} --output "${vars.metrics}/papers-${vars.split}.md"
  - name: evaluate
    help: Score the trained pipeline, or the bundled weights if nothing has been trained
    script:
      - python -m spacy_ja_pas.training assemble --pipeline "${vars.output}/pipeline"
      - python -m spacy_ja_pas.training evaluate --pipeline "${vars.output}/pipeline" --corpus "${vars.corpus}"
        --split ${vars.split} --output "${vars.metrics}/${vars.split}.json"
  - name: bundle
    help: Make the trained pipeline's weights the package's own
    script:
      - python -m spacy_ja_pas.training bundle --pipeline "${vars.output}/pipeline"
  - name: bundle-teacher
    help: Make the trained transformer models the package's own
    script:
      - python -m spacy_ja_pas.training bundle --pipeline "${vars.output}/teacher/reorder/model"
      - python -m spacy_ja_pas.training bundle --pipeline "${vars.output}/teacher/pas/model"
  - name: convert-own
    help: Convert your KNP files, holding out every tenth document
    script:
      - python -m spacy_ja_pas.training convert-own --knp "${vars.knp}" --corpus "${vars.corpus}/own"
  - name: fit-own
    help: Fine-tune both components from the bundled weights
    script:
      - python -m spacy_ja_pas.training fit configs/pas.cfg --corpus "${vars.corpus}/own"
        --output "${vars.output}/own/pas" --start bundled --steps ${vars.finetune_steps} --rate ${vars.finetune_rate}
        --gpu-id ${vars.gpu_id} --into "${vars.output}/own/pipeline"
      - python -m spacy_ja_pas.training fit configs/reorder.cfg --corpus "${vars.corpus}/own"
        --output "${vars.output}/own/reorder" --start bundled --steps ${vars.finetune_steps}
        --rate ${vars.finetune_rate} --gpu-id ${vars.gpu_id} --into "${vars.output}/own/pipeline"
  - name: convert-sample
    help: Convert the model-labelled sample in assets/
    script:
      - python -m spacy_ja_pas.training convert-own --knp assets/sample --corpus "${vars.corpus}/smoke"
  - name: fit-sample
    help: Train and score both components briefly on the sample
    script:
      - python -m spacy_ja_pas.training fit configs/pas.cfg --corpus "${vars.corpus}/smoke"
        --output "${vars.output}/smoke/pas" --recipe configs/recipes/smoke.cfg --into "${vars.output}/smoke/pipeline"
      - python -m spacy_ja_pas.training fit configs/reorder.cfg --corpus "${vars.corpus}/smoke"
        --output "${vars.output}/smoke/reorder" --recipe configs/recipes/smoke.cfg
        --into "${vars.output}/smoke/pipeline"
      - python -m spacy_ja_pas.training evaluate --pipeline "${vars.output}/smoke/pipeline"
        --corpus "${vars.corpus}/smoke" --split dev --output "${vars.metrics}/smoke.json"
