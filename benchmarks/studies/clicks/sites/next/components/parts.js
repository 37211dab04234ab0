import Image from "next/image";
import Link from "next/link";

const SENTENCE = "Warm the pot, weigh the leaves and let the water cool for a minute. ";

export function Text({ paragraphs }) {
  return Array.from({ length: paragraphs }, (_, key) => <p key={key}>{SENTENCE.repeat(12)}</p>);
}

export function Picture({ name, width = 640 }) {
  return <Image src={`/images/${name}.png`} width={width} height={(width * 9) / 16} alt="" />;
}

export function Products({ slugs }) {
  const cards = slugs.map((slug) => (
    <Link key={slug} href={`/products/${slug}`}>
      <Picture name={slug} width={256} />
      {slug}
    </Link>
  ));
  return <div className="cards">{cards}</div>;
}

export function Posts({ slugs }) {
  const items = slugs.map((slug) => (
    <li key={slug}>
      <Link href={`/blog/${slug}`}>{slug}</Link>
    </li>
  ));
  return <ul>{items}</ul>;
}

export function following(all, slug, count) {
  const start = all.indexOf(slug) + 1;
  return [...all, ...all].slice(start, start + count);
}
